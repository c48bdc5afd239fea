import { useState } from 'preact/hooks';
import type { Login } from '../../sandbox/types.js';
import type { Stage } from '../stage.js';
import { Choice, IconButton, Popover, SkipLink } from './controls.js';
import { useChanges } from './hooks.js';

export function Toolbar({ stage, roles, isNative }: { stage: Stage; roles: string[]; isNative: boolean }) {
  const { state } = stage;
  useChanges(state);
  const [typed, setTyped] = useState<string>();
  const isSandbox = stage.config.kind === 'sandbox';
  const isReady = state.progress.stage === 'ready';
  const step = (action: 'back' | 'forward') => () => stage.command('The page did not load', (site) => site[action]());
  const submit = (event: Event) => {
    event.preventDefault();
    stage.open((typed ?? state.path ?? '/').trim());
    setTyped(undefined);
  };
  return (
    <header class="toolbar">
      <SkipLink>Skip to the tools</SkipLink>
      <h1>
        <img src="/icon.svg" alt="" width="22" height="22" />
        Toolhoist
      </h1>
      <form class="address" aria-label="Navigation" onSubmit={submit}>
        {/* A running site's history cannot be read from here. The browser's own buttons go through it. */}
        {isSandbox && (
          <>
            <IconButton icon="back" label="Back" disabled={!state.canGoBack} onClick={step('back')} />
            <IconButton icon="forward" label="Forward" disabled={!state.canGoForward} onClick={step('forward')} />
          </>
        )}
        <IconButton icon="reload" label="Reload" disabled={!isReady} onClick={() => stage.reload()} />
        <input
          aria-label="Address"
          value={typed ?? state.path ?? ''}
          placeholder={isReady ? 'A path within the site, such as /wp-admin/' : ''}
          spellcheck={false}
          autocapitalize="off"
          onInput={(event) => setTyped(event.currentTarget.value)}
          onBlur={() => setTyped(undefined)}
          onKeyDown={({ key }) => key === 'Escape' && setTyped(undefined)}
        />
      </form>
      {isSandbox && <UserPicker stage={stage} roles={roles} user={isReady ? state.user : undefined} />}
      <WebMcpStatus isNative={isNative} />
    </header>
  );
}

function UserPicker({ stage, roles, user }: { stage: Stage; roles: string[]; user?: string | null }) {
  /** The role that is being switched to. The switch may yet be called off. */
  const [wanted, setWanted] = useState<string>();
  const logIn = (who: Login) => stage.command('The user was not switched', (site) => site.login(who));
  const takeRole = async (role: string) => {
    setWanted(role);
    await logIn(role);
    setWanted((latest) => (latest === role ? undefined : latest));
  };
  const otherUser = user === 'admin' ? undefined : user;
  return (
    <>
      <Choice
        label="Browse as"
        look="switch"
        options={{ administrator: 'Administrator', visitor: 'Visitor' }}
        value={user === 'admin' ? 'administrator' : user === null ? 'visitor' : undefined}
        choose={(who) => logIn(who === 'administrator')}
      />
      <select
        aria-label="Another role"
        value={wanted ?? otherUser ?? ''}
        onChange={(event) => takeRole(event.currentTarget.value)}
      >
        <option value="" disabled>
          Another role
        </option>
        {[...new Set(otherUser ? [...roles, otherUser] : roles)].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </>
  );
}

function WebMcpStatus({ isNative }: { isNative: boolean }) {
  const label = (
    <>
      <span class={`dot ${isNative ? 'mirrored' : 'gateway'}`} />
      {isNative ? 'Native WebMCP' : 'WebMCP polyfill'}
    </>
  );
  return (
    <Popover label={label} opens="down">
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
    </Popover>
  );
}
