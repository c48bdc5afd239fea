import { useState } from 'preact/hooks';
import type { Link } from '../../crates/check/js/index.js';
import { closePopover, Popover } from './controls.js';
import type { Observer } from './observer.js';

/** They are looked for each time that the menu opens, since that takes PHP a moment and the site may have new ones. */
export function PluginPages({ observer: { stage, knowledge, view } }: { observer: Observer }) {
  const [links, setLinks] = useState<Link[]>();
  const find = async () => {
    const title = 'The plugins’ pages were not found';
    if (!(await stage.command(title, (sandbox) => knowledge.findLinks(sandbox).then(setLinks)))) setLinks([]);
  };
  const open = (event: Event, link: Link) => {
    closePopover(event);
    stage.command('The page did not load', async (sandbox) => sandbox.goto(await knowledge.addressOf(link, sandbox)));
  };
  const hint = links ? 'The plugins add no screen, page, post type, shortcode or block.' : 'Asking WordPress…';
  return (
    <Popover label="Plugin pages" icon="fold" opens="down" onOpen={find}>
      {!links?.length && <div class="hint">{hint}</div>}
      <ul class="menu">
        {links?.map((link) => (
          <li key={link.page.kind + link.page.subject}>
            <button type="button" class="quiet" onClick={(event) => open(event, link)}>
              <span>{link.page.kind === 'page' ? link.page.subject : link.name}</span>{' '}
              <span class="muted">{link.page.url ? view?.pathOf(link.page.url) : 'Makes a sample'}</span>
            </button>
          </li>
        ))}
      </ul>
    </Popover>
  );
}
