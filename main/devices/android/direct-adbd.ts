import {
  AdbDaemonTransport,
  AdbPacket,
  AdbPacketSerializeStream,
  type AdbCredentialStore,
  type AdbSocket,
} from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import { Consumable, pipeFrom, StructDeserializeStream } from '@yume-chan/stream-extra';
import type { Call } from '../../base/call.ts';
import { isConnectionLost } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { LOOPBACK } from '../../base/ports.ts';
import { ensureAdbKey, privateKeyBytes, readAdbKeys } from './adb-keys.ts';
import type { AndroidLink } from './android-device.ts';
import { AndroidShell } from './shell.ts';

function credentialStore(env: NodeJS.ProcessEnv): AdbCredentialStore {
  const iterateKeys = () => readAdbKeys(env).map((key) => ({ buffer: privateKeyBytes(key), name: 'appglass' }));
  return {
    iterateKeys,
    async generateKey() {
      await ensureAdbKey(env);
      return iterateKeys()[0] ?? Promise.reject(new Error('no adb key can be read'));
    },
  };
}

/** Speaks to a device's adbd over TCP, with no adb server in between. */
export async function connectAdbd(address: string, env: NodeJS.ProcessEnv, call: Call): Promise<AdbDaemonTransport> {
  const { hostname, port } = new URL(`tcp://${address}`);
  const socket = await call.race(
    new AdbServerNodeTcpConnector({ host: hostname, port: Number(port), noDelay: true }).connect(),
  );
  const writer = socket.writable.getWriter();
  // Nothing awaits the library's pipe, so a write to a device that has just gone must end the socket and not reject.
  const sink = new Consumable.WritableStream<Uint8Array>({
    write: (bytes) =>
      writer.write(bytes).catch((error: unknown) => {
        ignoring(isConnectionLost)(error);
        return socket.close();
      }),
  });
  const connection = {
    readable: socket.readable.pipeThrough(new StructDeserializeStream(AdbPacket)),
    writable: pipeFrom(sink, new AdbPacketSerializeStream()),
  };
  try {
    const transport = await call.race(
      AdbDaemonTransport.authenticate({ serial: address, connection, credentialStore: credentialStore(env) }),
    );
    const close = () => void socket.close();
    void transport.disconnected.then(close, close);
    // A reset socket never ends its stream, so the transport would not notice.
    void socket.closed.then(() => transport.close()).catch(close);
    return transport;
  } catch (error) {
    await socket.close();
    throw error;
  }
}

/** Carries a connection that the device opened to a port of this computer. */
async function tunnel(socket: AdbSocket, port: number): Promise<void> {
  const local = await new AdbServerNodeTcpConnector({ host: LOOPBACK, port }).connect();
  const close = () => Promise.all([local.close(), socket.close()]).catch(ignoring(isConnectionLost));
  void Promise.race([socket.readable.pipeTo(local.writable), local.readable.pipeTo(socket.writable)]).then(
    close,
    close,
  );
}

export function linkTo(transport: AdbDaemonTransport, env: NodeJS.ProcessEnv): AndroidLink {
  const shell = new AndroidShell(transport.serial, (service) => transport.connect(service));
  return {
    shell,
    env,
    async reverse(port, call) {
      transport.addReverseTunnel((socket) => tunnel(socket, port), `tcp:${port}`);
      await shell.reverse(port, call);
    },
  };
}
