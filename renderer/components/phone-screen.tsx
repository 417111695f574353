import type { ReactNode } from 'react';
import type { Point } from '../../shared/geometry.ts';
import type { Frame } from '../../shared/dashboard/core.ts';

interface Props {
  frame: Frame;
  /** Called with screenshot pixels. */
  onPick?: (point: Point) => void;
  /** SVG shapes in screenshot pixels, drawn over the picture. */
  children?: ReactNode;
}

export function PhoneScreen({ frame: { jpegBase64, space }, onPick, children }: Props) {
  return (
    <svg
      className="phone-screen"
      role="img"
      aria-label="The app's screen"
      viewBox={`0 0 ${space.width} ${space.height}`}
      onClick={({ currentTarget, clientX, clientY }) => {
        const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
        if (x >= 0 && y >= 0 && x < space.width && y < space.height) onPick?.({ x: Math.floor(x), y: Math.floor(y) });
      }}
    >
      <image href={`data:image/jpeg;base64,${jpegBase64}`} width={space.width} height={space.height} />
      {children}
    </svg>
  );
}
