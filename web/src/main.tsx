import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Adapter } from "../generated/types/Adapter";
import { Bingo } from "./bingo/Bingo";
import { Bridge } from "./bridge/Bridge";
import { Count } from "./count/Count";
import { askOnce } from "./engine/engine";
import { address } from "./settings";
import "./style.css";

const PARTS = [
  { id: "bridge", name: "Bridge", headline: "How often does that deal come up?", Part: Bridge },
  { id: "bingo", name: "Bingo", headline: "Run a bingo night", Part: Bingo },
  { id: "count", name: "Count", headline: "Count every ticket and every deal", Part: Count },
] as const;

function currentPart(): (typeof PARTS)[number] {
  return PARTS.find(({ id }) => id === address()[0]) ?? PARTS[0];
}

function describe(adapter: Adapter | undefined): string {
  if (!adapter) return "No WebGPU here, so the processor counts";
  return adapter.kind === "software" ? "WebGPU is here, but only in software" : "WebGPU is ready";
}

function Page(): JSX.Element {
  const [current, setCurrent] = useState(currentPart);
  // A part that has been opened stays, so that its work goes on.
  const [opened] = useState(() => new Set<string>());
  const [machine, setMachine] = useState("");
  opened.add(current.id);
  useEffect(() => {
    addEventListener("hashchange", () => setCurrent(currentPart));
    void askOnce("devices", {}).then((result) =>
      setMachine(result && "answer" in result ? describe(result.answer.adapters[0]) : ""),
    );
  }, []);
  useEffect(() => {
    document.title = `${current.name} · cardtally`;
  }, [current]);
  return (
    <>
      <header class="top">
        <span class="brand">
          <img src="icon.svg" alt="" width={28} height={28} />
          cardtally
        </span>
        <nav aria-label="Parts">
          {PARTS.map(({ id, name }) => (
            <a href={`#${id}`} aria-current={id === current.id ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <span class="machine">{machine}</span>
      </header>
      <main>
        <h1>{current.headline}</h1>
        {PARTS.filter(({ id }) => opened.has(id)).map(({ id, Part }) => (
          <div key={id} hidden={id !== current.id}>
            <Part />
          </div>
        ))}
      </main>
      <footer>Everything is worked out in this browser. Nothing that you type or open is sent anywhere.</footer>
    </>
  );
}

render(<Page />, document.body);
