import { SourceLink } from '../../components/source-link.tsx';

/** A report's `file:line`, or two of them with `<` between, as links to the editor. */
export const Place = ({ app, place }: { app: string; place?: string }) =>
  place?.split(' < ').map((each) => {
    const colon = each.lastIndexOf(':');
    return (
      <div key={each}>
        <SourceLink app={app} place={{ file: each.slice(0, colon), line: Number(each.slice(colon + 1)) }} />
      </div>
    );
  });
