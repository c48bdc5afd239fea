import { useId, useState } from 'preact/hooks';
import { Choice } from './controls.js';
import { applyEdits, type Field, fieldsOf, parseInput, textOf } from './fields.js';
import { asText } from './format.js';

interface Props {
  schema?: Record<string, unknown>;
  canCall: boolean;
  running?: AbortController;
  call(input: object): void;
}

export function InputForm({ schema, canCall, running, call }: Props) {
  const fields = fieldsOf(schema);
  const [base, setBase] = useState<object>({});
  const [edits, setEdits] = useState(new Map<string, string>());
  /** Present while the raw JSON is what is being edited. */
  const [json, setJson] = useState<string>();
  const [error, setError] = useState<string>();

  const withInput = (use: (input: object) => void) => {
    try {
      use(json === undefined ? applyEdits(base, fields, edits) : parseInput(json));
      setError(undefined);
    } catch (thrown) {
      setError((thrown as Error).message);
    }
  };
  const switchTo = (mode: 'form' | 'json') =>
    withInput((input) => {
      setBase(input);
      setEdits(new Map());
      setJson(mode === 'json' ? asText(input) : undefined);
    });
  const submit = (event: Event) => {
    event.preventDefault();
    if (canCall && !running) withInput(call);
  };
  const values = new Map(Object.entries(base));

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
          class="mono"
          rows={4}
          spellcheck={false}
          value={json}
          onInput={(event) => setJson(event.currentTarget.value)}
        />
      ) : (
        fields.map((field) => (
          <FieldInput
            key={field.name}
            field={field}
            text={edits.get(field.name) ?? textOf(field, values.get(field.name))}
            edit={(text) => setEdits((earlier) => new Map(earlier).set(field.name, text))}
          />
        ))
      )}
      {error && (
        <p class="invalid" role="alert">
          {error}
        </p>
      )}
      <div class="actions">
        <button type="submit" class="primary" aria-disabled={!canCall || Boolean(running)}>
          {running ? 'Running…' : 'Call'}
        </button>
        {running && (
          <button type="button" onClick={() => running.abort()}>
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

function FieldInput({ field, text, edit }: { field: Field; text: string; edit(text: string): void }) {
  const id = useId();
  const { name, kind, type, required, description, placeholder, choices } = field;
  const common = {
    id,
    required,
    value: text,
    'aria-describedby': description ? `${id}-help` : undefined,
    onInput: (event: Event) => edit((event.currentTarget as HTMLInputElement).value),
  };
  // Enter calls, as in any form. Text can still have lines, by Shift+Enter or pasting.
  const callOnEnter = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
  };
  return (
    <div class="field">
      <p>
        <label for={id}>{name}</label>
        <span class="muted">{[type, required && 'required'].filter(Boolean).join(', ')}</span>
      </p>
      {kind === 'choice' && (
        <select {...common}>
          <option value="">{placeholder ? `Default: ${placeholder}` : 'Not set'}</option>
          {[...new Set(text ? [...choices, text] : choices)].map((choice) => (
            <option key={choice} value={choice}>
              {asText(JSON.parse(choice))}
            </option>
          ))}
        </select>
      )}
      {kind === 'number' && <input {...common} type="number" step="any" placeholder={placeholder} />}
      {kind === 'text' && <textarea {...common} rows={1} placeholder={placeholder} onKeyDown={callOnEnter} />}
      {kind === 'json' && <textarea {...common} class="mono" rows={2} spellcheck={false} placeholder={placeholder} />}
      {description && (
        <p id={`${id}-help`} class="muted">
          {description}
        </p>
      )}
    </div>
  );
}
