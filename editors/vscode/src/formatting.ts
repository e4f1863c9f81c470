import * as vscode from 'vscode';
import { DocumentRangeFormattingRequest } from 'vscode-languageclient/node';

import type { Server } from './server';

/**
 * Offers to format the open templates and nothing else. A second formatter for all YAML and JSON
 * would stop format-on-save in those files until their user chose one.
 */
export function offerFormatting(server: Server): vscode.Disposable {
  // VS Code formats whole documents with this too.
  const provider: vscode.DocumentRangeFormattingEditProvider = {
    async provideDocumentRangeFormattingEdits(document, range, { tabSize, insertSpaces }, token) {
      const client = await server.client();
      const params = {
        textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
        range: client.code2ProtocolConverter.asRange(range),
        options: { tabSize, insertSpaces },
      };
      const edits = await client.sendRequest(DocumentRangeFormattingRequest.type, params, token);
      return client.protocol2CodeConverter.asTextEdits(edits, token);
    },
  };
  let offer: vscode.Disposable | undefined;
  const listener = server.onDidChange(() => {
    offer?.dispose();
    // A pattern that equals a path matches it, even if it has `[` or `{` in it.
    const selector = [...server.templates].map(({ uri }) => ({ scheme: uri.scheme, pattern: uri.fsPath }));
    offer = vscode.languages.registerDocumentRangeFormattingEditProvider(selector, provider);
  });
  return vscode.Disposable.from(listener, { dispose: () => void offer?.dispose() });
}
