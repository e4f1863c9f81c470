import * as vscode from 'vscode';

import type { Server } from './server';

/** An item in the status bar, beside a template or for as long as the server is down. */
export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'cfnls';
  item.command = { title: 'Show the commands', command: 'workbench.action.quickOpen', arguments: ['>cfnls: '] };
  const update = () => {
    const { failure, version, templates } = server;
    const document = vscode.window.activeTextEditor?.document;
    item.text = failure ? '$(error) cfnls' : '$(cloud) cfnls';
    item.tooltip = failure ? `cfnls is not running: ${failure}` : `${version} is checking this template`;
    item.backgroundColor = failure ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    if (failure || (document && templates.has(document))) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, server.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
