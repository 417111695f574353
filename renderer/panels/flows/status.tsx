import { CircleCheck, CircleMinus, CircleX, LoaderCircle, TriangleAlert } from 'lucide-react';

const LOOKS = {
  running: [LoaderCircle, 'spin muted'],
  passed: [CircleCheck, 'success'],
  failed: [CircleX, 'danger'],
  warned: [TriangleAlert, 'warning'],
  skipped: [CircleMinus, 'muted'],
} as const;

export function Status({ status }: { status: keyof typeof LOOKS }) {
  const [Icon, className] = LOOKS[status];
  return <Icon size={15} className={className} role="img" aria-label={status} />;
}
