import { useState } from 'preact/hooks';
import type { Login } from '../../sandbox/types.js';
import type { State } from '../state.js';
import { Choice, IconButton } from './controls.js';
import { type Act, useChanges } from './hooks.js';

const OTHER_ROLES = ['editor', 'author', 'contributor', 'subscriber'];

export function Toolbar({ state, isNative, act }: { state: State; isNative: boolean; act: Act }) {
  useChanges(state);
  const [typed, setTyped] = useState<string>();
  const isReady = state.progress.stage === 'ready';
  const logIn = (who: Login) => act('The user was not switched', (site) => site.login(who));
  const otherUser = state.user === 'admin' ? null : state.user;
  const others = otherUser && !OTHER_ROLES.includes(otherUser) ? [...OTHER_ROLES, otherUser] : OTHER_ROLES;
  const step = (action: 'back' | 'forward' | 'reload') => () => act('The page did not load', (site) => site[action]());
  const submit = (event: Event) => {
    event.preventDefault();
    act('The page did not load', (site) => site.goto((typed ?? state.path ?? '/').trim()));
    setTyped(undefined);
  };
  return (
    <header class="toolbar">
      <h1>
        <img src="/icon.svg" alt="" width="22" height="22" />
        Toolhoist
      </h1>
      <form class="address" aria-label="Navigation" onSubmit={submit}>
        <IconButton icon="back" label="Back" disabled={!state.canGoBack} onClick={step('back')} />
        <IconButton icon="forward" label="Forward" disabled={!state.canGoForward} onClick={step('forward')} />
        <IconButton icon="reload" label="Reload" disabled={!isReady} onClick={step('reload')} />
        <input
          aria-label="Address"
          value={typed ?? state.path ?? ''}
          placeholder={isReady ? 'A page outside the sandbox' : ''}
          spellcheck={false}
          autocapitalize="off"
          onInput={(event) => setTyped(event.currentTarget.value)}
          onBlur={() => setTyped(undefined)}
          onKeyDown={({ key }) => key === 'Escape' && setTyped(undefined)}
        />
      </form>
      <Choice
        label="Browse as"
        look="switch"
        options={{ administrator: 'Administrator', visitor: 'Visitor' }}
        value={state.user === 'admin' ? 'administrator' : state.user === null && isReady ? 'visitor' : undefined}
        choose={(who) => logIn(who === 'administrator')}
      />
      <select aria-label="Another role" value={otherUser ?? ''} onChange={(event) => logIn(event.currentTarget.value)}>
        <option value="" disabled>
          Another role
        </option>
        {others.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <WebMcpStatus isNative={isNative} />
    </header>
  );
}

function WebMcpStatus({ isNative }: { isNative: boolean }) {
  return (
    <>
      <button type="button" class="quiet webmcp" popovertarget="webmcp">
        <span class={`dot ${isNative ? 'mirrored' : 'gateway'}`} />
        {isNative ? 'Native WebMCP' : 'WebMCP polyfill'}
      </button>
      <div id="webmcp" class="explanation" popover="auto">
        {isNative ? (
          <>
            <h2>This browser has WebMCP</h2>
            <p>An agent that works in this tab sees every mirrored tool, and its calls appear in the timeline.</p>
          </>
        ) : (
          <>
            <h2>This browser has no WebMCP</h2>
            <p>The W3C polyfill stands in. The inspector works, but the browser's own agent sees no tools.</p>
            <p>
              To turn it on in Chrome, enable <code>chrome://flags/#enable-webmcp-testing</code> and relaunch, or start
              Chrome with <code>--enable-features=WebMCP</code>.
            </p>
          </>
        )}
      </div>
    </>
  );
}
