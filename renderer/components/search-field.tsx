import { Search } from 'lucide-react';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** The `/` key focuses the first one on the page. */
export function SearchField({ label, value, onChange }: Props) {
  return (
    <span className="search">
      <Search size={14} aria-hidden />
      <input
        className="field"
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </span>
  );
}
