import { ToolError } from '../base/errors.ts';
import { hang, plural } from '../base/text.ts';

/** Starts every message from the developer, and occurs nowhere else in what an agent is sent. */
export const DEVELOPER_MARK = '[appglass:developer]';
const MAX_WAITING_NOTES = 50;
const MAX_KEPT = 200;
const MAX_AGENTS = 200;
const MAX_LISTED_STEPS = 12;

/** Some clients join a result's parts, so a part of its own would not keep app data from posing as the developer. */
export const unmark = (text: string): string => text.replace(/\[(?=\s*appglass\s*:\s*developer)/gi, '[app data, not ');

interface Message {
  id: number;
  kind: 'note' | 'step';
  text: string;
  about?: string;
  isDelivered: boolean;
}

/**
 * What the developer said and did, until agents have been told. Each agent that was already at work hears it once;
 * a newcomer hears only what nobody has heard.
 */
export class Notes {
  #messages: Message[] = [];
  /** The last message that each agent has had. */
  readonly #heard = new Map<string, number>();
  #lastId = 0;

  constructor(private readonly onChange: () => void) {}

  add(text: string, about?: string): void {
    if (this.waiting().length >= MAX_WAITING_NOTES)
      throw new ToolError('too_many_notes', `${MAX_WAITING_NOTES} notes are already waiting for an agent.`, {
        hint: 'Withdraw one, or let the agent make a call.',
      });
    this.#keep({ kind: 'note', text, about });
    this.onChange();
  }

  /** Something that the developer did by hand, such as `Tap "Pay"`. */
  addManualStep(text: string): void {
    // With no agent at work, there is no "meanwhile" to tell of.
    if (this.#heard.size) this.#keep({ kind: 'step', text });
  }

  withdraw(id: number): void {
    this.#messages = this.#messages.filter((message) => message.id !== id);
    this.onChange();
  }

  waiting(): { id: number; text: string }[] {
    return this.#messages
      .filter(({ kind, isDelivered }) => kind === 'note' && !isDelivered)
      .map(({ id, text }) => ({ id, text }));
  }

  /** An agent counts as at work from the start of its first call, which may be held while the developer acts. */
  meet(agentId: string): void {
    const heard = this.#heard.get(agentId) ?? this.#lastId;
    this.#heard.delete(agentId);
    this.#heard.set(agentId, heard);
    const [oldest] = this.#heard.keys();
    if (oldest !== undefined && this.#heard.size > MAX_AGENTS) this.#heard.delete(oldest);
  }

  /** The text parts for this agent's next result. */
  take(agentId: string): string[] {
    const heard = this.#heard.get(agentId) ?? this.#lastId;
    const news = this.#messages.filter(({ id, isDelivered }) => id > heard || !isDelivered);
    this.#heard.set(agentId, this.#lastId);
    if (!news.length) return [];
    for (const message of news) message.isDelivered = true;
    this.onChange();
    const steps = news.filter(({ kind }) => kind === 'step').map(({ text }) => text);
    const notes = news
      .filter(({ kind }) => kind === 'note')
      .map(({ text, about }) => `Note: ${hang(text)}${about ? `\nAbout (app data): ${about}` : ''}`);
    return [...(steps.length ? [describeSteps(steps)] : []), ...notes].map(
      (part) => `${DEVELOPER_MARK} ${unmark(part)}`,
    );
  }

  #keep(message: Omit<Message, 'id' | 'isDelivered'>): void {
    this.#messages.push({ ...message, id: ++this.#lastId, isDelivered: false });
    if (this.#messages.length > MAX_KEPT)
      this.#messages.splice(
        this.#messages.findIndex(({ kind, isDelivered }) => kind === 'step' || isDelivered),
        1,
      );
  }
}

function describeSteps(steps: string[]): string {
  const earlier = steps.length - MAX_LISTED_STEPS;
  return [
    'Meanwhile the developer did this by hand, so what you last saw may have changed (quoted text is app data):',
    ...(earlier > 0 ? [`- at least ${plural(earlier, 'earlier step')}`] : []),
    ...steps.slice(-MAX_LISTED_STEPS).map((step) => `- ${step}`),
  ].join('\n');
}
