import type { ComponentChildren, JSX } from "preact";
import type { Run } from "../../generated/types/Run";
import type { Ask, Failure } from "../engine/engine";
import type { Task } from "../engine/hooks";
import { grouped, time } from "../numbers";

export function sentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.^]$/.test(message) ? "" : ".");
}

/** A mistake in a script is followed by its line, with a caret. */
export function Problem({
  failure,
  children,
}: {
  failure?: Failure;
  children?: ComponentChildren;
}): JSX.Element | null {
  if (!failure) return null;
  const [first = "", ...quoted] = failure.message.split("\n");
  return (
    <div class="notice error" role="alert">
      <p>{sentence(first)}</p>
      {quoted.length > 0 && <pre>{quoted.join("\n")}</pre>}
      {children}
    </div>
  );
}

export function Notes({ notes = [] }: { notes?: string[] }): JSX.Element[] {
  return notes.map((note) => <p class="notice">{sentence(note)}</p>);
}

/** How a task is going, and its notes or why it has no answer. The children are what to do about a failure. */
export function Status({
  task,
  onProcessor,
  children,
}: {
  task: Pick<Task<Ask>, "progress" | "cancel" | "wasCancelled" | "failure" | "notes">;
  /** Runs it again without the GPU. */
  onProcessor?: () => void;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <>
      {task.progress && (
        <div class="progress">
          <progress value={task.progress.done} aria-label="Progress" />
          <span>{sentence(task.progress.step).slice(0, -1)}…</span>
          <button type="button" onClick={task.cancel}>
            Cancel
          </button>
        </div>
      )}
      {task.wasCancelled && (
        <p class="notice" role="status">
          Cancelled.
        </p>
      )}
      <Notes notes={task.notes} />
      <Problem failure={task.failure}>
        {children}
        {task.failure?.mayUseProcessor && onProcessor && <button onClick={onProcessor}>Count on the processor</button>}
      </Problem>
    </>
  );
}

export function backendName({ backend, device }: Run): string {
  if (backend === "gpu") return device.includes("software adapter") ? "WebGPU, in software" : "WebGPU";
  return backend === "cpu" ? "Processor" : sentence(backend).slice(0, -1);
}

export function HowCounted({ run }: { run: Run }): JSX.Element {
  const how = { gpu: `with ${backendName(run)}`, formula: "by a formula" }[run.backend] ?? "on the processor";
  return (
    <p class="aside">
      Counted {how} in {time(run.seconds)}
      {run.visited && `, visiting ${grouped(run.visited)} layouts`}.
    </p>
  );
}

/** A long number may break only after a comma. */
export function Digits({ of }: { of: string }): JSX.Element {
  const text = /^\d+$/.test(of) ? grouped(of) : of;
  return (
    <span class="digits">
      {text.split(/(?<=[,/])/).map((group) => (
        <>
          {group}
          <wbr />
        </>
      ))}
    </span>
  );
}

export function Facts({ facts }: { facts: [string, ComponentChildren][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The first cell of each row is its heading. It scrolls sideways if it must. */
export function Table(props: { label: string; head: string[]; rows: ComponentChildren[][] }): JSX.Element {
  return (
    <div class="scrolls" tabIndex={0} role="region" aria-label={props.label}>
      <table>
        <thead>
          <tr>
            {props.head.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.map(([first, ...rest]) => (
            <tr>
              <th scope="row">{first}</th>
              {rest.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
