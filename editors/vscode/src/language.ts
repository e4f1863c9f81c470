import type * as vscode from 'vscode';

/** The language of a template by its text, whatever its file is called. */
export function languageOf(template: vscode.TextDocument): 'json' | 'yaml' {
  return /^\s*\{/.test(template.getText()) ? 'json' : 'yaml';
}
