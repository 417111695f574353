import { useEngineState } from '../engine/context.tsx';

/** Narrows a list to one app; the empty value is all of them. With a single app there is nothing to choose. */
export function AppFilter({ value, onChange }: { value: string; onChange: (app: string) => void }) {
  const apps = useEngineState((state) => state.apps);
  if (apps.length < 2) return null;
  return (
    <select className="field" aria-label="App" value={value} onChange={({ target }) => onChange(target.value)}>
      <option value="">All apps</option>
      {apps.map(({ id, name }) => (
        <option key={id} value={id}>
          {id} {name}
        </option>
      ))}
    </select>
  );
}
