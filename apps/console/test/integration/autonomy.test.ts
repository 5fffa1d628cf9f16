import {
  openBackstage,
  seedCalls,
  startScriptedToolgate,
  waitFor,
  type ScriptedToolgate,
} from '@toolgate/testing';
import {
  button,
  checkScreen,
  field,
  link,
  sees,
  startBrowser,
  type ConsoleBrowser,
} from './browser';
import { submit } from './dialogs';

let scripted: ScriptedToolgate;
let browser: ConsoleBrowser;

beforeAll(async () => {
  scripted = await startScriptedToolgate();
  const { items } = await scripted.as('ada').run('connections.tools.list', { id: 'notes' });
  const { fingerprint } = items.find(({ upstream_name }) => upstream_name === 'save_note') ?? {};
  const approved = Array.from({ length: 120 }, (_, index) => ({
    agent: 'novice',
    tool: 'notes__save_note',
    json: '{"text":"Hello"}',
    received_at: Date.now() - (index + 1) * 3_600_000,
    fields: { decision: 'wait', fingerprint, answer: { by: 'ada', at: Date.now() } },
  }));
  const backstage = await openBackstage(scripted.toolgate.env);
  await seedCalls(backstage.database, 'acme', approved);
  await backstage.close();
  browser = await startBrowser(scripted.toolgate);
}, 120_000);

afterEach(() => browser.finish());
afterAll(async () => {
  await browser.stop();
  await scripted.stop();
});

const levelNow = async () => (await scripted.as('ada').run('agents.get', { id: 'novice' })).level;
const saveNote = () => scripted.as('novice').call('notes__save_note', { text: 'Hi' });

it('shows the replay before it saves a higher level', async () => {
  const page = await browser.visitAs('ada', '/agents/novice');
  const dialog = page.getByRole('dialog');
  await field(page, 'Level').selectOption('4');
  await button(page, 'Save').click();
  await sees(dialog, '120 of 120 past calls');
  await sees(dialog, 'Waited, would run');
  await link(dialog, 'Example 1').waitFor();
  await button(dialog, 'Cancel').click();
  await sees(page, 'Nothing was saved.');
  expect(await levelNow()).toBe(1);

  await button(page, 'Save').click();
  await button(dialog, 'Save the change').click();
  await sees(page, 'Level 4.');
  expect(await levelNow()).toBe(4);
  await scripted.as('ada').run('agents.update', { id: 'novice', level: 1 });
});

it('edits a tool’s own rules, and shows what each change would do before it saves', async () => {
  const owner = scripted.as('ada');
  const shared = { when: 'agent.level > 4', mode: 'blocked' } as const;
  await owner.run('connections.tools.update', { id: 'notes', upstream_name: '*', rules: [shared] });
  const entry = () =>
    owner.run('connections.tools.update', { id: 'notes', upstream_name: 'save_note' });
  const page = await browser.visitAs('ada', '/integrations/notes?tab=tools');
  const preview = page.getByRole('dialog', { name: 'Before you save' });

  await button(page, 'save_note').click();
  await sees(page, 'Blocked when agent.level > 4');
  await button(page, 'Add a rule').click();
  await page.keyboard.type('args.text ==');
  await button(page, 'Save').click();
  await sees(page.getByRole('alert'), 'rules[0]');
  const rule = { when: 'args.text == "Hello"', mode: 'blocked', why: 'No greetings' };
  await field(page, 'Condition of rule 1').fill(rule.when);
  await field(page, 'Effect of rule 1').selectOption(rule.mode);
  await field(page, 'Reason of rule 1').fill(rule.why);
  await checkScreen(page, 'rules');
  await button(page, 'Save').click();
  await sees(preview, 'Waited, would be refused');
  await button(preview, 'Save the change').click();
  await sees(page, 'Tool saved');
  expect((await entry()).rules).toEqual([rule]);

  await button(page, 'save_note').click();
  expect(await field(page, 'Reason of rule 1').inputValue()).toBe(rule.why);
  await button(page, 'Remove rule 1').click();
  await button(page, 'Save').click();
  await sees(preview, 'Was refused (blocked), would wait');
  expect((await entry()).rules).toEqual([rule]);
  await button(preview, 'Save the change').click();
  await waitFor(async () => (await entry()).rules?.length === 0);
});

it('asks before the e-mail hold is switched off', async () => {
  await scripted
    .as('ada')
    .run('connections.tools.update', { id: 'notes', upstream_name: 'send_email', risks: [] });
  await scripted.as('proven').call('notes__send_email', {});
  const page = await browser.visitAs('ada', '/settings?tab=email');
  await field(page, 'Hold every e-mail').click();
  await sees(page, 'Waited, would run');
  await submit(page, 'Cancel');
  expect((await scripted.as('ada').run('workspace.get', {})).email.hold).toBe(true);
});

it('lets an owner accept a suggestion, and a flag end it', async () => {
  const page = await browser.visitAs('ada', '/agents');
  await sees(page, 'novice could run notes__save_note unattended');
  await link(page, 'See its record').click();
  await button(page, 'Review').click();
  await sees(page, 'Waited, would run');
  await sees(page.getByRole('dialog'), /120 of 120 proposals.*99.9% confidence, at most 9/);
  await checkScreen(page, 'suggestion');
  await button(page, 'Accept').click();
  await sees(page, 'Runs unattended');
  await checkScreen(page, 'track-record');

  const call = await saveNote();
  expect(call.status).toBe('succeeded');
  await page.goto(`/activity/${call.id}`);
  await button(page, 'Flag as wrong').click();
  await button(page, 'Flag call').click();
  await sees(page, 'Flagged as wrong');
  expect((await saveNote()).status).toBe('awaiting_approval');
});
