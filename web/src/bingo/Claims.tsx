import type { JSX } from "preact";
import type { Claim } from "../../generated/types/Claim";
import type { MarkedCard } from "../../generated/types/MarkedCard";
import { useAnswer } from "../engine/hooks";
import { grouped } from "../numbers";
import { Field, Panel } from "../ui/controls";
import { Notes, Problem, sentence } from "../ui/results";
import { PrizeFields, prizeOf } from "./Prize";
import { gameOf } from "./games";
import type { Night } from "./night";

const SPOKEN = { open: "", marked: ", called", winning: ", in a complete line" };

function when(call: number | null): string {
  return call ? `on call ${call}` : "before any call";
}

function Card({ card: { title, rows, faults, ...verdict } }: { card: MarkedCard }): JSX.Element {
  return (
    <>
      {faults.length > 0 && <p class="notice error">This ticket is not valid: {faults.join("; ")}.</p>}
      {verdict.warnings.map((warning) => (
        <p class="notice warning">{sentence(warning)}</p>
      ))}
      <p class={verdict.bingo ? "verdict won" : "verdict"}>
        {verdict.bingo
          ? `Bingo! ${title} won ${when(verdict.won_at_call)}, with ${verdict.won_with.join(" and ")}.`
          : `${title} has not won.`}
      </p>
      <table class="card" aria-label={title} style={{ "--across": rows[0]?.length }}>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map(({ text, mark }) => (
                <td class={text ? mark : "blank"}>
                  <span class={text.length > 3 ? "word" : ""}>{text}</span>
                  <i class="unseen">{SPOKEN[mark]}</i>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function firstWin({ first_win: winners, cards }: Claim): string {
  if (!winners) return `None of the ${grouped(cards)} cards has won yet.`;
  const { call, count, names } = winners;
  const named = names.join("; ") + (count > names.length ? ` and ${count - names.length} more` : "");
  return `Of all ${grouped(cards)} cards, ${count > 1 ? `${count} tied ${when(call)}: ${named}` : `the first to win was ${named}, ${when(call)}`}.`;
}

export function Claims(props: { night: Night; cards?: string; areCardsFresh: boolean }): JSX.Element {
  const {
    night: { values, set, bind },
    cards,
    areCardsFresh,
  } = props;
  const [game, { calls, card }] = [gameOf(values.game), values];
  const { answer, notes, failure, isFresh } = useAnswer(
    "claim",
    cards
      ? {
          cards,
          game: game.balls,
          calls: calls || null,
          override_calls: true,
          card: card.trim() || null,
          ...prizeOf(values, game),
        }
      : null,
  );
  const claimed = answer?.claimed;
  return (
    <Panel title="Check a claim">
      <div class="row">
        <Field label={values.game === "strips" ? "Strip/ticket, as 6/2" : "Card number"}>
          <input {...bind("card")} />
        </Field>
        <PrizeFields values={values} set={set} game={game} />
      </div>
      <Problem failure={failure} />
      <div role="status" aria-busy={!isFresh || !areCardsFresh}>
        <Notes notes={notes} />
        {answer?.uses_own_calls && <p class="notice">The calls are those in the file.</p>}
        {claimed &&
          ("Err" in claimed ? <p class="notice warning">{sentence(claimed.Err)}</p> : <Card card={claimed.Ok} />)}
        {answer && <p class="aside">{firstWin(answer)}</p>}
      </div>
    </Panel>
  );
}
