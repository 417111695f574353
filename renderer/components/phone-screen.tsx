import { useId, type MouseEvent, type ReactNode, type SVGProps } from 'react';
import type { Frame } from '../../shared/dashboard/live.ts';
import type { Point, Size } from '../../shared/geometry.ts';

/** Where the pointer is, in screenshot pixels. */
export function pointOf({ currentTarget, clientX, clientY }: MouseEvent<SVGSVGElement>): Point {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
  return { x: Math.floor(x), y: Math.floor(y) };
}

export const isOn = ({ width, height }: Size, { x, y }: Point): boolean => x >= 0 && y >= 0 && x < width && y < height;

interface PictureProps extends SVGProps<SVGSVGElement> {
  href?: string;
  space: Size;
}

/** A screen in a bezel. Its children are SVG shapes in screenshot pixels. */
export function ScreenPicture({ href, space: { width, height }, children, ...rest }: PictureProps) {
  const clipId = useId();
  const bezel = Math.min(width, height) * 0.018;
  const outer = { x: -bezel, y: -bezel, width: width + 2 * bezel, height: height + 2 * bezel };
  return (
    <svg className="phone-screen" role="img" viewBox={Object.values(outer).join(' ')} {...rest}>
      <clipPath id={clipId}>
        <rect width={width} height={height} rx={3 * bezel} />
      </clipPath>
      <rect className="bezel" {...outer} rx={4 * bezel} />
      <g clipPath={`url(#${clipId})`}>
        <image href={href} width={width} height={height} preserveAspectRatio="none" />
        {children}
      </g>
    </svg>
  );
}

interface Props {
  frame: Frame;
  /** Called with screenshot pixels. */
  onPick?: (point: Point) => void;
  /** SVG shapes in screenshot pixels, drawn over the picture. */
  children?: ReactNode;
}

export function PhoneScreen({ frame: { jpegBase64, space }, onPick, children }: Props) {
  return (
    <ScreenPicture
      aria-label="The app's screen"
      href={`data:image/jpeg;base64,${jpegBase64}`}
      space={space}
      onClick={(event) => isOn(space, pointOf(event)) && onPick?.(pointOf(event))}
    >
      {children}
    </ScreenPicture>
  );
}
