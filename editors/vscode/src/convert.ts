import * as vscode from 'vscode';

import { languageOf } from './language';
import type { Server } from './server';

/** Flips the text in place, so that Undo brings it back, and then the editor's language. */
export async function convert(server: Server, template: vscode.TextDocument): Promise<void> {
  // The server's edit may come before or after its answer.
  const listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (document !== template || contentChanges.length === 0) return;
    listener.dispose();
    void vscode.languages.setTextDocumentLanguage(document, languageOf(document));
  });
  try {
    await server.execute('cfnls.convert', template);
  } catch (error) {
    listener.dispose();
    throw error;
  }
}
