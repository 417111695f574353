import type { Logcat } from '../adb/logcat.ts';
import type { NativeFault } from '../run/protocol.ts';

/** The pids of the daemons that report on a process that has died. */
const CRASH_DUMP_PID = 900;
const LMKD_PID = 300;

const SIGNALS = {
  interruptedPromise: {
    signal: 'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0',
    frames: [
      'libhermesvm.so (hermes::vm::Debugger::runDebugger)',
      'libhermesvm.so (hermes::vm::Interpreter::interpretFunction)',
    ],
  },
  brokenUtf8: {
    signal: 'signal 6 (SIGABRT), code -1 (SI_QUEUE)',
    frames: ['libc.so (abort)', 'libhermesvm.so (hermes::JSONEmitter::primitiveEmitString)'],
  },
};

/** Writes what Android logs when native code or the lack of memory ends a process. */
export function logNativeFault(logcat: Logcat, fault: NativeFault, packageName: string, pid: number): void {
  if (fault === 'lowMemory') {
    const reason = 'reason: min watermark is breached and swap is low';
    return logcat.write(
      'I',
      'lowmemorykiller',
      `Kill '${packageName}' (${pid}), uid 10200, oom_score_adj 0; ${reason}`,
      LMKD_PID,
    );
  }
  const { signal, frames } = SIGNALS[fault];
  const tid = pid + 1;
  logcat.write(
    'F',
    'libc',
    `Fatal ${signal} in tid ${tid} (mqt_v_js), pid ${pid} (${packageName.slice(-15)})`,
    pid,
    'crash',
  );
  const tombstone = [
    '*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***',
    `Cmdline: ${packageName}`,
    `pid: ${pid}, tid: ${tid}, name: mqt_v_js  >>> ${packageName} <<<`,
    signal,
    'backtrace:',
    ...frames.map((frame, index) => `      #0${index} pc 0000000000000000  ${frame}`),
  ];
  logcat.write('F', 'DEBUG', tombstone.join('\n'), CRASH_DUMP_PID, 'crash');
}
