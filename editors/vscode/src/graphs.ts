import { once } from 'node:events';
import * as path from 'node:path';
import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';

import { messageOf } from './messages';
import { graphPage, textPage } from './page';
import type { Server } from './server';

interface Picture {
  panel: vscode.WebviewPanel;
  layout?: Worker;
}

/** Pictures of templates' resource graphs. Saving a template redraws its picture. */
export class Graphs implements vscode.Disposable {
  private readonly pictures = new Map<string, Picture>();
  private readonly saving = vscode.workspace.onDidSaveTextDocument((template) => this.redraw(template));

  constructor(
    private readonly server: Server,
    private readonly context: vscode.ExtensionContext,
  ) {}

  async show(template: vscode.TextDocument): Promise<void> {
    const dot = await this.dotOf(template);
    const picture = this.pictures.get(template.uri.toString()) ?? this.open(template.uri);
    picture.panel.reveal(undefined, true);
    this.draw(picture, dot);
  }

  dispose(): void {
    this.saving.dispose();
    for (const { panel } of this.pictures.values()) panel.dispose();
  }

  private dotOf(template: vscode.TextDocument): Promise<string> {
    return this.server.execute('cfnls.graph', template, 'dot');
  }

  private open(uri: vscode.Uri): Picture {
    const title = `Graph of ${path.posix.basename(uri.path)}`;
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: false, enableFindWidget: true, localResourceRoots: [] };
    const picture: Picture = { panel: vscode.window.createWebviewPanel('cfnls.graph', title, place, options) };
    picture.panel.webview.html = textPage('Drawing…');
    picture.panel.onDidDispose(() => {
      this.pictures.delete(uri.toString());
      stopLayout(picture);
    });
    this.pictures.set(uri.toString(), picture);
    return picture;
  }

  private async redraw(template: vscode.TextDocument): Promise<void> {
    const picture = () => this.pictures.get(template.uri.toString());
    if (!picture()) return;
    // The panel may be closed by the time of the answer.
    const answer = await this.dotOf(template).catch((error: unknown) => new Error(messageOf(error)));
    const current = picture();
    if (!current) return;
    if (typeof answer === 'string') return this.draw(current, answer);
    stopLayout(current);
    current.panel.webview.html = textPage(answer.message);
  }

  /** On a thread of its own, since a large graph would hold up every other extension. */
  private draw(picture: Picture, dot: string): void {
    stopLayout(picture);
    const layout = new Worker(this.context.asAbsolutePath(path.join('out', 'layout.js')), { workerData: dot });
    picture.layout = layout;
    void once(layout, 'message')
      .then(
        ([svg]) => graphPage(svg as string),
        (error: unknown) => textPage(`The graph cannot be drawn: ${messageOf(error)}`),
      )
      .then((html) => {
        if (picture.layout === layout) picture.panel.webview.html = html;
      });
  }
}

function stopLayout(picture: Picture): void {
  void picture.layout?.terminate();
  picture.layout = undefined;
}
