import { useState, type MouseEvent } from 'react';
import type { Frame, PointableElement } from '../../../shared/dashboard/live.ts';
import { contains } from '../../../shared/geometry.ts';
import { Problem } from '../../components/form.tsx';
import { pointOf, ScreenPicture } from '../../components/phone-screen.tsx';
import { useEngine } from '../../engine/context.tsx';
import { useRequest } from '../../engine/use-request.ts';
import { TouchMark } from './touch-mark.tsx';

const areaOf = ({ frame }: PointableElement) => frame.width * frame.height;

/** Chooses an element to leave a note on, by pointer or from a list. Nothing touches the app. */
export function ElementPicker({
  frame: { app, space, jpegBase64, time },
  onDone,
}: {
  frame: Frame;
  onDone: () => void;
}) {
  const { store } = useEngine();
  const { data: elements = [], error } = useRequest('screen.elements', { app }, time);
  const [hovered, setHovered] = useState<PointableElement>();
  const under = (event: MouseEvent<SVGSVGElement>) =>
    elements.filter(({ frame }) => contains(frame, pointOf(event))).sort((a, b) => areaOf(a) - areaOf(b))[0];
  function choose(element?: PointableElement) {
    if (!element) return;
    const { ref, label, component } = element;
    store.setState({ noteDraft: { subject: { kind: 'element', app, ref, label, component } } });
    onDone();
  }
  return (
    <>
      <ScreenPicture
        className="phone-screen pointable"
        aria-label="The app's screen"
        href={`data:image/jpeg;base64,${jpegBase64}`}
        space={space}
        onPointerMove={(event) => setHovered(under(event))}
        onPointerLeave={() => setHovered(undefined)}
        onClick={(event) => choose(under(event))}
      >
        {elements.map(({ ref, frame }) => (
          <rect key={ref} className="candidate" {...frame} />
        ))}
        {hovered && <TouchMark target={hovered} space={space} />}
      </ScreenPicture>
      <div className="stage-foot">
        <Problem text={error} />
        <select
          className="field"
          aria-label="Element"
          value={hovered?.ref ?? ''}
          onChange={({ target }) => choose(elements.find(({ ref }) => ref === target.value))}
        >
          <option value="">Click an element, or choose one</option>
          {elements.map(({ ref, kind, label }) => (
            <option key={ref} value={ref}>
              {ref} {kind} {label}
            </option>
          ))}
        </select>
      </div>
    </>
  );
}
