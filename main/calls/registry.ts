import { z } from 'zod';
import type { JsonSchema, ToolSummary } from '../../shared/tools.ts';
import { hasCode, ToolError } from '../base/errors.ts';
import { nearest } from '../base/text.ts';
import { parseArguments } from './arguments.ts';
import type { Tool } from './tool.ts';

/** Keeps what every client accepts. Limits are left to validation, which costs no tokens. */
function plain({
  type,
  description,
  properties,
  required,
  items,
  anyOf,
  enum: choices,
  default: fallback,
}: JsonSchema): JsonSchema {
  // zod shortens a union of bare types to a list of them, which Gemini refuses.
  if (Array.isArray(type)) return { description, default: fallback, anyOf: type.map((one: string) => ({ type: one })) };
  return {
    type,
    description,
    enum: choices,
    default: fallback,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, plain(schema)])),
    required,
    items: items && plain(items),
    anyOf: anyOf?.map(plain),
  };
}

export interface ToolCall {
  tool: string;
  args: unknown;
}

/** Every tool, by name. */
export class Registry {
  readonly #tools = new Map<string, Tool>();
  readonly #schemas = new Map<Tool, JsonSchema>();

  constructor(tools: readonly Tool[]) {
    for (const tool of tools) {
      if (this.#tools.has(tool.name)) throw new Error(`Two tools are named ${tool.name}.`);
      this.#tools.set(tool.name, tool);
    }
  }

  find(name: string): Tool | undefined {
    return this.#tools.get(name);
  }

  get(name: string): Tool {
    const tool = this.find(name);
    if (tool) return tool;
    throw new ToolError('unknown_tool', `There is no tool ${JSON.stringify(name)}.`, {
      hint: `The nearest are ${nearest(name, this.#tools.keys()).join(', ')}.`,
    });
  }

  /** The tool that does a call's work, with its checked input. */
  resolve({ tool: name, args }: ToolCall): { tool: Tool; input: Record<string, unknown> } {
    const tool = this.get(name);
    const input = parseArguments(tool, this.schemaOf(tool), args);
    const forwarded = tool.forward?.(input);
    return forwarded ? this.resolve(forwarded) : { tool, input };
  }

  /** The call as it is recorded: itself, unless its tool is only an envelope. */
  unwrap(call: ToolCall): ToolCall {
    const tool = this.find(call.tool);
    try {
      return (tool?.isEnvelope && tool.forward?.(parseArguments(tool, this.schemaOf(tool), call.args))) || call;
    } catch (error) {
      // The call fails with this same error when it runs, and is recorded then.
      if (hasCode(error, 'bad_arguments')) return call;
      throw error;
    }
  }

  schemaOf(tool: Tool): JsonSchema {
    const schema = this.#schemas.get(tool) ?? plain(z.toJSONSchema(tool.input, { io: 'input' }) as JsonSchema);
    this.#schemas.set(tool, schema);
    return schema;
  }

  summaries(include: (tool: Tool) => boolean = () => true): ToolSummary[] {
    return [...this.#tools.values()].filter(include).map((tool) => {
      const { name, group, description, effect, listed = false, readOnly = effect === 'read' } = tool;
      const { destructive = effect !== 'read', openWorld = destructive } = tool;
      const inputSchema = this.schemaOf(tool);
      return { name, group, description, effect, listed, readOnly, destructive, openWorld, inputSchema };
    });
  }
}
