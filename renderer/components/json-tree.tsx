import { ChevronRight } from 'lucide-react';
import { useState } from 'react';

const PAGE_ITEMS = 100;
const PAGE_CHARS = 2000;
const PREVIEWED_KEYS = 5;

interface NodeProps {
  name?: string;
  value: unknown;
  openDepth: number;
}

const Key = ({ name }: { name?: string }) => name !== undefined && <span className="json-key">{name}: </span>;

function Leaf({ name, value }: Omit<NodeProps, 'openDepth'>) {
  const [isWhole, setWhole] = useState(false);
  const text = typeof value === 'string' ? `"${value}"` : (JSON.stringify(value) ?? 'undefined');
  const isCut = !isWhole && text.length > PAGE_CHARS;
  return (
    <div className="json-line">
      <Key name={name} />
      <span className={`json-${typeof value}`}>{isCut ? `${text.slice(0, PAGE_CHARS)}… ` : text}</span>
      {isCut && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          show all {text.length} characters
        </button>
      )}
    </div>
  );
}

const isBranch = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

function Members({ value, openDepth }: NodeProps & { value: object }) {
  const [shown, setShown] = useState(PAGE_ITEMS);
  const keys = Object.keys(value);
  return (
    <>
      {keys.slice(0, shown).map((key) => {
        const member = (value as Record<string, unknown>)[key];
        return isBranch(member) ? (
          <Branch key={key} name={key} value={member} openDepth={openDepth - 1} />
        ) : (
          <Leaf key={key} name={key} value={member} />
        );
      })}
      {keys.length > shown && (
        <button type="button" className="link" onClick={() => setShown(shown + 5 * PAGE_ITEMS)}>
          {keys.length - shown} more
        </button>
      )}
    </>
  );
}

function Branch({ name, value, openDepth }: NodeProps & { value: object }) {
  const [isOpen, setOpen] = useState(openDepth > 0);
  const keys = Object.keys(value);
  const preview = Array.isArray(value)
    ? `Array(${keys.length})`
    : `{${keys.slice(0, PREVIEWED_KEYS).join(', ')}${keys.length > PREVIEWED_KEYS ? ', …' : ''}}`;
  return (
    <div>
      <button type="button" className="json-toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight size={13} aria-hidden />
        <span className="grow">
          <Key name={name} />
          <span className="muted">{preview}</span>
        </span>
      </button>
      {isOpen && (
        <div className="json-children">
          <Members value={value} openDepth={openDepth} />
        </div>
      )}
    </div>
  );
}

/** Any JSON value, folded below `openDepth`. Long lists and strings come a page at a time. */
export function JsonTree({ value, openDepth = 2 }: { value: unknown; openDepth?: number }) {
  return (
    <div className="json">
      {isBranch(value) ? <Members value={value} openDepth={openDepth} /> : <Leaf value={value} />}
    </div>
  );
}
