export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification turns `[text](command:…)` into a link, and ours quote templates and settings. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
