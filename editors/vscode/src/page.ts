// The pages of the graph's webview. They run no script and load nothing.

import { createHash } from 'node:crypto';

const STYLE = `
  header { position: sticky; top: 0; left: 0; padding: 8px 0; background: var(--vscode-editor-background); }
  header span { margin-left: 1em; color: var(--vscode-descriptionForeground); }
  header:has(:checked) + svg { max-width: 100%; height: auto; }
  .graph > polygon { fill: none; }
  /* Smaller than Graphviz has measured, to leave room for a wider font than Helvetica. */
  .node text { font-size: 11px; }
  text { fill: var(--vscode-editor-foreground); }
  .node text:first-of-type { fill: var(--vscode-textLink-foreground); }
  .node polygon, .node path { stroke: var(--vscode-editor-foreground); }
  .edge polygon, .edge path { stroke: var(--vscode-descriptionForeground); }
  .edge polygon { fill: var(--vscode-descriptionForeground); }
`;

/** Graphviz has escaped the labels in `svg`. */
export function graphPage(svg: string): string {
  const legend = 'An arrow points to what is needed. Dashed: conditional. Rounded: generated.';
  return page(`<header><label><input type="checkbox" checked> Fit</label><span>${legend}</span></header>${svg}`);
}

export function textPage(text: string): string {
  return page(`<p>${text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)}</p>`);
}

function page(body: string): string {
  const hash = createHash('sha256').update(STYLE).digest('base64');
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-${hash}'`;
  const head = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}"><style>${STYLE}</style>`;
  return `<!DOCTYPE html><html lang="en"><head>${head}</head><body>${body}</body></html>`;
}
