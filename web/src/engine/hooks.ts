import { useEffect, useRef, useState } from "preact/hooks";
import type { BoardsFound } from "../../generated/types/BoardsFound";
import { type Answer, type Ask, Engine, type Failure, type Question } from "./engine";

interface Outcome<A extends Ask> {
  answer?: Answer<A>;
  notes?: string[];
  failure?: Failure;
}

interface TaskState<A extends Ask> extends Outcome<A> {
  question?: Question<A>;
  /** Only while it runs. */
  progress?: { done: number; step: string };
  parts: BoardsFound[];
  wasCancelled?: boolean;
}

export interface Task<A extends Ask> extends TaskState<A> {
  run: (question: Question<A>) => void;
  cancel: () => void;
  /** Cancels it, and forgets what it found. */
  clear: () => void;
}

/** Work that may take long, so it shows progress and can be cancelled. */
export function useTask<A extends Ask>(ask: A): Task<A> {
  const [engine] = useState(() => new Engine());
  const [state, setState] = useState<TaskState<A>>({ parts: [] });
  const run = (question: Question<A>) => {
    setState({ question, progress: { done: 0, step: "starting" }, parts: [] });
    void engine
      .ask(ask, question, (news) =>
        setState((old) => ("part" in news ? { ...old, parts: [...old.parts, news.part] } : { ...old, ...news })),
      )
      .then((result) => {
        if (result) setState(({ parts }) => ({ question, parts, ...result }));
      });
  };
  const end = (left: (old: TaskState<A>) => TaskState<A>) => () => {
    if (state.progress) engine.cancel();
    setState(left);
  };
  return {
    ...state,
    run,
    cancel: end(({ question, parts }) => ({ question, parts, wasCancelled: true })),
    clear: end(() => ({ parts: [] })),
  };
}

/** A quick answer that follows its question. Of those that come while it is busy, only the last is asked. */
export function useAnswer<A extends Ask>(ask: A, question: Question<A> | null): Outcome<A> & { isFresh: boolean } {
  const [engine] = useState(() => new Engine());
  const [state, setState] = useState<Outcome<A> & { key?: string }>({});
  const isBusy = useRef(false);
  const key = JSON.stringify(question);
  useEffect(() => {
    if (!question || isBusy.current || state.key === key) return;
    isBusy.current = true;
    void engine.ask(ask, question).then((result) => {
      isBusy.current = false;
      setState({ key, ...result });
    });
  }, [key, state]);
  return question ? { ...state, isFresh: state.key === key } : { isFresh: true };
}
