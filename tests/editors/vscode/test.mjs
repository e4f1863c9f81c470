// Installs the .vsix into VS Code, and checks what a user would see there.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { until, withWorkbench, writeFiles } from './workbench.mjs';

const { SCRATCH, VSIX } = process.env;
const folder = join(SCRATCH, 'shop [1]');
const STATUS = '.statusbar-item[id$="cfnls.status"]';
const MARKUP = '<img src=x>"&amp;';

writeFiles(folder, {
  'topic.yaml': 'Resources:\n  Alerts:\n    Type:   AWS::SNS::Topic\n    Properties:\n      TopicNme: alerts',
  'worker.template': `Transform: AWS::LanguageExtensions
Resources:
  Fn::ForEach::Queues:
    - Name
    - [Jobs, Mail]
    - \${Name}Queue:
        Type: AWS::SQS::Queue
  Odd:
    Type: 'Custom::${MARKUP}'
    DependsOn: JobsQueue
`,
  'other.json': '{"Resources":{"Title":"Hello"}}',
  '.vscode/settings.json': { 'cfnls.serverPath': './missing/cfnls', 'cfnls.ignoreChecks': ['W'] },
});

await withWorkbench(VSIX, folder, async (workbench) => {
  const { page, keyboard } = workbench;
  const step = async (what, run) => {
    await run();
    console.log(`ok: ${what}`);
  };
  const saved = (name, text) =>
    until(`${text} in ${name}`, async () => {
      await keyboard.press('Control+S');
      return readFileSync(join(folder, name), 'utf8').includes(text);
    });

  await step('a diagnostic from the bundled server, though an untrusted workspace names another', async () => {
    await workbench.open('topic.yaml');
    await workbench.see('.squiggly-error');
    await workbench.see('.statusbar-item', 'Restricted Mode');
    await workbench.see(STATUS);
  });

  await step('a quick fix', async () => {
    await keyboard.press('F8');
    await workbench.see('.marker-widget', 'has no property');
    await workbench.summon('Control+.', page.locator('.action-widget .monaco-list-row.focused', { hasText: 'TopicName' }));
    await keyboard.press('Enter');
    await workbench.miss('.squiggly-error');
    await saved('topic.yaml', 'TopicName: alerts');
  });

  await step('a completion', async () => {
    await keyboard.press('Control+End');
    await keyboard.type('\nDisplayN');
    await workbench.summon('Control+Space', page.locator('.suggest-widget .focused', { hasText: 'DisplayName' }));
    await keyboard.press('Tab');
    await workbench.see('.view-line', /DisplayName:/);
    await keyboard.type('Shop');
    await saved('topic.yaml', '\n      DisplayName: Shop');
  });

  await step('formatting', async () => {
    await workbench.run('Format Document');
    await workbench.see('.view-line', /Type:\sAWS/);
  });

  await step('converting', async () => {
    await workbench.run('cfnls: Convert Between YAML and JSON');
    await workbench.see('.view-line', /"DisplayName":\s"Shop"/);
    await workbench.see('[id="status.editor.mode"]', 'JSON');
  });

  await step('other JSON keeps its one formatter, and gets no status item', async () => {
    await workbench.open('other.json');
    await workbench.miss(STATUS);
    await until("VS Code's own formatter", async () => {
      await keyboard.press('Control+Shift+I');
      return (await workbench.editor.locator('.view-line').count()) > 1;
    });
    assert.equal(await page.locator('.squiggly-error, .squiggly-warning').count(), 0);
  });

  await step('a .template file, and its expansion', async () => {
    await workbench.open('worker.template');
    await workbench.see('[id="status.editor.mode"]', 'YAML');
    await workbench.see(STATUS);
    await workbench.run('cfnls: Preview Expanded Template');
    await workbench.see('.view-line', 'MailQueue:');
  });

  await step('the graph, in which markup stays text', async () => {
    await workbench.focus('worker.template');
    await workbench.editor.getByRole('button', { name: 'Show Resource Graph' }).click();
    await workbench.webview.locator('svg .node', { hasText: `Custom::${MARKUP}` }).waitFor();
    assert.equal(await workbench.webview.locator('svg .node', { hasText: 'generated' }).count(), 2);
    assert.equal(await workbench.webview.locator('svg .edge').count(), 1);
    assert.equal(await workbench.webview.locator('img').count(), 0);
  });

  await step('a restart', async () => {
    await workbench.focus('worker.template');
    await workbench.run('cfnls: Restart Server');
    await workbench.run('cfnls: Show Log');
    await until('a second start', async () => (await page.locator('.panel .view-line', { hasText: 'Starting' }).count()) === 2);
    await workbench.focus('worker.template');
    await keyboard.press('Control+Home');
    await keyboard.type('Descriptoin: Shop\n');
    await keyboard.press('Escape');
    await workbench.run('View: Focus Problems');
    await workbench.see('.markers-panel .monaco-list-row', 'Descriptoin');
  });

  await step('once trusted, the workspace chooses the server, and a missing one is named', async () => {
    await workbench.run('Workspaces: Manage Workspace Trust');
    await page.locator('.workspace-trust-editor').getByRole('button', { name: /^Trust/ }).first().click();
    await workbench.see('.notification-toast', /cfnls cannot start: .*missing\/cfnls was not found/);
    await workbench.see(`${STATUS} .codicon-error`);
  });
});
