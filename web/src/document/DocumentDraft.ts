// One document's corrections. Nothing is saved, so each call brings the document along.
import { api } from "../api/client";
import type { Answer, Body } from "../api/routes";
import type { Label, Output, Result } from "../api/types";
import { Editing } from "../review/editing";
import type { Place } from "../review/ranges";

export type Source = Body<"POST /document/examine">["document"];
export type Examined = Answer<"POST /document/examine">;
export type Written = Answer<"POST /document/write">;

export class DocumentDraft extends Editing {
  /** The latest write, with the mapping before and after it. */
  private last: { result: Result; before: string | undefined; after: string } | undefined;

  constructor(
    readonly source: Source,
    /** It may hold identifiers, and never leaves the page. */
    readonly fileName: string | undefined,
    readonly examined: Examined,
    private readonly settings: () => { table?: string; mapping?: string },
  ) {
    super(examined);
  }

  override async outputs(result: Result): Promise<Output[]> {
    return (await api("POST /document/preview", { body: this.bodyFor(result) })).outputs;
  }

  /** The people of a table's row are apart from those of the other rows. */
  override within(field: number, outputs: Output[]): Output[] {
    const { records } = this.examined;
    const first = records.findLast((start) => start <= field) ?? 0;
    const end = records.find((start) => start > field) ?? Infinity;
    return outputs.map((output, i) => (i >= first && i < end ? output : { ...output, replacements: [] }));
  }

  /** Waits for the edits that are on their way, so that no occurrence of a mark is left readable. */
  async write(): Promise<Written> {
    if (!(await this.settle())) throw this.typing.typed?.refusal ?? this.error;
    const body = this.bodyFor(this.result);
    const written = await api("POST /document/write", { body });
    this.last = { result: body.result, before: body.mapping, after: written.mapping };
    return written;
  }

  /** What has been written is made from the same mapping again, or a mention that was set apart would take a new tag each time. */
  private bodyFor(result: Result) {
    const { table, mapping } = this.settings();
    return { table, mapping: this.last?.result === result && this.last.after === mapping ? this.last.before : mapping, document: this.source, result };
  }

  protected override async occurrences(place: Place, label: Label) {
    return (await api("POST /document/occurrences", { body: { document: this.source, mark: { ...place, label } } })).spans;
  }
}
