export type Output = string | Buffer;

export interface ShellIo {
  print: (data: Output) => void;
  printError: (data: Output) => void;
  signal: AbortSignal;
}

/** Returns its output or its exit status, or throws. */
export type Command = (
  args: string[],
  io: Omit<ShellIo, 'printError'> & { stdin: string },
) => Outcome | Promise<Outcome>;
export type Outcome = Output | number | void;

const TOKEN = /&&|\|\||[|;]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|2>&1|[^\s'"\\|;&])+/gs;
const NOT_FOUND = 127;

const unquote = (word: string) =>
  word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? double?.replace(/\\(["\\$`])/g, '$1') ?? '',
  );

function parse(line: string): { after: string; pipeline: string[][] }[] {
  let words: string[] = [];
  let pipeline = [words];
  const steps = [{ after: ';', pipeline }];
  for (const token of line.match(TOKEN) ?? []) {
    if ([';', '&&', '||'].includes(token)) steps.push({ after: token, pipeline: (pipeline = [(words = [])]) });
    else if (token === '|') pipeline.push((words = []));
    else if (!token.startsWith('2>')) words.push(unquote(token));
  }
  return steps;
}

async function runCommand(
  commands: Record<string, Command>,
  words: string[],
  stdin: string,
  io: ShellIo,
): Promise<number> {
  const [name = '', ...args] = words[0] === 'exec' ? words.slice(1) : words;
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!command) {
    io.printError(`/system/bin/sh: ${name}: inaccessible or not found\n`);
    return NOT_FOUND;
  }
  try {
    const outcome = await command(args, { ...io, stdin });
    if (typeof outcome === 'number') return outcome;
    if (outcome?.length) io.print(outcome);
    return 0;
  } catch (error) {
    io.printError(`${name}: ${(error as Error).message}\n`);
    return 1;
  }
}

/** A very small `sh`: quotes, pipes, `;`, `&&` and `||` over built-in commands. It never runs a host program. */
export async function runLine(commands: Record<string, Command>, line: string, io: ShellIo): Promise<number> {
  let status = 0;
  for (const { after, pipeline } of parse(line)) {
    if ((after === '&&' && status) || (after === '||' && !status)) continue;
    let stdin = '';
    for (const words of pipeline.filter((stage) => stage.length)) {
      const piped: Output[] = [];
      status = await runCommand(
        commands,
        words,
        stdin,
        words === pipeline.at(-1) ? io : { ...io, print: (data) => void piped.push(data) },
      );
      stdin = piped.join('');
    }
  }
  return status;
}
