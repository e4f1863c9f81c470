import * as vscode from 'vscode';

import { languageOf } from './language';
import { messageOf } from './messages';
import type { Server } from './server';

const SCHEME = 'cfnls-expanded';

/** Read-only previews of templates after their transforms. Saving a template renews its preview. */
export class Expansions implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidSaveTextDocument((template) => this.renew(template)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  constructor(private readonly server: Server) {}

  async show(template: vscode.TextDocument): Promise<void> {
    this.set(template, await this.server.execute<string>('cfnls.expand', template));
    await vscode.window.showTextDocument(previewOf(template), { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  provideTextDocumentContent(preview: vscode.Uri): string | undefined {
    return this.texts.get(preview.toString());
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async renew(template: vscode.TextDocument): Promise<void> {
    if (!this.texts.has(previewOf(template).toString())) return;
    this.set(template, await this.server.execute<string>('cfnls.expand', template).catch(messageOf));
  }

  private set(template: vscode.TextDocument, text: string): void {
    this.texts.set(previewOf(template).toString(), text);
    this.changed.fire(previewOf(template));
  }
}

/** Its ending chooses the language. */
function previewOf(template: vscode.TextDocument): vscode.Uri {
  const path = `${template.uri.path.replace(/\.\w+$/, '')}.expanded.${languageOf(template)}`;
  return vscode.Uri.from({ scheme: SCHEME, path, query: template.uri.toString() });
}
