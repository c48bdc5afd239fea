import { useId, useMemo, useRef, useState } from 'preact/hooks';
import type { Desk } from './calls.js';
import { Choice } from './controls.js';
import {
  type Draft,
  type Drafts,
  draftsOf,
  type Field,
  fieldsOf,
  inputOf,
  noteOn,
  parseInput,
  shownFields,
} from './fields.js';
import { asText } from './format.js';

interface Props {
  schema?: Record<string, unknown>;
  canCall: boolean;
  desk: Desk;
  update(changes: Partial<Desk>): void;
  call(input: object): void;
}

export function InputForm({ schema, canCall, desk: { drafts, json, running }, update, call }: Props) {
  const fields = useMemo(() => fieldsOf(schema), [schema]);
  const [error, setError] = useState<string>();
  const callButton = useRef<HTMLButtonElement>(null);

  const withInput = (purpose: 'call' | 'show', use: (input: object) => void) => {
    try {
      use(json === undefined ? inputOf(fields, drafts, purpose) : parseInput(json));
      setError(undefined);
    } catch (thrown) {
      setError((thrown as Error).message);
    }
  };
  const switchTo = (mode: 'form' | 'json') =>
    withInput('show', (input) =>
      update({ drafts: draftsOf(fields, input), json: mode === 'json' ? asText(input) : undefined }),
    );
  const submit = (event: Event) => {
    event.preventDefault();
    if (canCall && !running) withInput('call', call);
  };
  // The button goes when the call ends, however that comes about.
  const [keepFocus] = useState(() => (cancel: HTMLElement | null) => () => {
    if (document.activeElement === cancel) callButton.current?.focus();
  });

  return (
    <form
      class="input"
      aria-label="Input"
      onSubmit={submit}
      onKeyDown={(event) =>
        event.key === 'Enter' && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit()
      }
    >
      {json !== undefined ? (
        <textarea
          aria-label="Input as JSON"
          class="mono tall"
          rows={4}
          spellcheck={false}
          value={json}
          onInput={(event) => update({ json: event.currentTarget.value })}
        />
      ) : (
        <Fields fields={fields} drafts={drafts} edit={(drafts) => update({ drafts })} />
      )}
      {error && (
        <p class="invalid" role="alert">
          {error}
        </p>
      )}
      <div class="actions">
        <button ref={callButton} type="submit" class="primary" aria-disabled={!canCall || Boolean(running)}>
          {running ? 'Running…' : 'Call'}
        </button>
        {running && (
          <button ref={keepFocus} type="button" onClick={() => running.controller.abort()}>
            Cancel
          </button>
        )}
        <Choice
          label="Edit the input as"
          look="switch"
          options={{ form: 'Form', json: 'JSON' }}
          value={json === undefined ? 'form' : 'json'}
          choose={switchTo}
        />
      </div>
    </form>
  );
}

function Fields({ fields, drafts, edit }: { fields: Field[]; drafts: Drafts; edit(drafts: Drafts): void }) {
  return (
    <>
      {shownFields(fields, drafts).map((field) => {
        const draft = drafts.get(field.name) ?? {};
        const change = (changed: Draft) => edit(new Map(drafts).set(field.name, changed));
        if (field.kind !== 'group') return <FieldInput key={field.name} field={field} draft={draft} edit={change} />;
        return (
          <fieldset key={field.name} class="group">
            <legend>
              <strong>{field.name}</strong> <span class="muted">{typeInWords(field)}</span>
            </legend>
            {field.description && <p class="muted">{field.description}</p>}
            <Fields fields={field.fields} drafts={draft.members ?? new Map()} edit={(members) => change({ members })} />
          </fieldset>
        );
      })}
    </>
  );
}

const typeInWords = ({ types, required }: Field) =>
  [types.join(' | '), required && 'required'].filter(Boolean).join(', ');

function FieldInput({ field, draft, edit }: { field: Field; draft: Draft; edit(draft: Draft): void }) {
  const id = useId();
  const { name, kind, types, required, description, placeholder } = field;
  const { text = '', isJson } = draft;
  const note = noteOn(field, text);
  const common = {
    id,
    value: text,
    'aria-required': required,
    'aria-describedby': description || note ? `${id}-help` : undefined,
    onInput(event: Event) {
      const { value } = event.currentTarget as HTMLInputElement;
      edit({ text: value, isJson: isJson && value !== '' });
    },
  };
  const hasLines = kind === 'json' && (types.includes('array') || types.includes('object'));
  // Enter calls, as in any form. Text can still have lines, by Shift+Enter or pasting.
  const callOnEnter = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || hasLines) return;
    event.preventDefault();
    event.stopPropagation();
    (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
  };
  return (
    <div class="field">
      <p>
        <label for={id}>{name}</label>
        <span class="muted">{typeInWords(field)}</span>
      </p>
      {kind === 'choice' ? (
        <select {...common}>
          <option value="">{placeholder ? `Not set (default: ${placeholder})` : 'Not set'}</option>
          <Options choices={field.choices} chosen={text} />
        </select>
      ) : (
        <textarea
          {...common}
          class={kind === 'json' ? 'mono' : undefined}
          rows={hasLines ? 2 : 1}
          spellcheck={false}
          placeholder={placeholder}
          onKeyDown={callOnEnter}
        />
      )}
      {(description || note) && (
        <p id={`${id}-help`} class="muted">
          {note && <span class="reading">{note} </span>}
          {description}
        </p>
      )}
    </div>
  );
}

/** As JSON, so that `"2"` is not taken for `2`. */
function Options({ choices, chosen }: { choices: Field['choices']; chosen: string }) {
  const titles = new Map(choices.map(({ json, title }) => [json, title]));
  if (chosen && !titles.has(chosen)) titles.set(chosen, 'not in the schema');
  return (
    <>
      {[...titles].map(([json, title]) => (
        <option key={json} value={json}>
          {title ? `${json} (${title})` : json}
        </option>
      ))}
    </>
  );
}
