import { ArrowLeft, Crosshair, House, LoaderCircle, Smartphone } from 'lucide-react';
import { useState } from 'react';
import type { AppSummary } from '../../../shared/apps.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { IconButton } from '../../components/icon-button.tsx';
import { useEngine, useSelectedApp } from '../../engine/context.tsx';
import { useFrame } from '../../engine/use-frame.ts';
import { ElementPicker } from './element-picker.tsx';
import { useHands } from './hands.ts';
import { TouchSurface } from './touch-surface.tsx';

function NoScreen({ app }: { app?: AppSummary }) {
  const { store } = useEngine();
  if (app?.deviceId)
    return (
      <div className="empty-state">
        <LoaderCircle size={22} className="spin" aria-hidden />
        <div>Waiting for a picture from {app.deviceName}…</div>
      </div>
    );
  const start = (
    <button type="button" className="button" onClick={() => store.setState({ dialog: 'phone' })}>
      Start a virtual phone
    </button>
  );
  return (
    <EmptyState icon={Smartphone} title={app ? 'No device to mirror' : 'No app yet'} actions={start}>
      {app
        ? `${app.name} is not on a device that Appglass can see. Connect the device or start its emulator.`
        : 'Start a development build on a device or emulator, and it appears here.'}
    </EmptyState>
  );
}

/** The live screen, which the developer can touch, type on and point at. */
export function Mirror() {
  const app = useSelectedApp();
  const frame = useFrame(app?.deviceId ? app.id : undefined);
  const hands = useHands(app?.id);
  const [isPointing, setPointing] = useState(false);
  if (!app || !frame)
    return (
      <div className="pane stage">
        <NoScreen app={app} />
      </div>
    );
  return (
    <div className="pane stage">
      <div className="toolbar">
        <span className="dot success" />
        <span className="grow one-line">
          <strong>Now</strong> <span className="muted">{app.deviceName}</span>
        </span>
        <span className="stage-tools">
          {app.platform === 'android' && (
            <IconButton icon={ArrowLeft} label="Press Back" onClick={() => hands.press('BACK')} />
          )}
          {app.platform !== 'web' && <IconButton icon={House} label="Press Home" onClick={() => hands.press('HOME')} />}
          <IconButton
            icon={Crosshair}
            label="Point at an element to leave a note"
            aria-pressed={isPointing}
            onClick={() => setPointing(!isPointing)}
          />
        </span>
      </div>
      {isPointing ? (
        <ElementPicker frame={frame} onDone={() => setPointing(false)} />
      ) : (
        <TouchSurface frame={frame} hands={hands} />
      )}
    </div>
  );
}
