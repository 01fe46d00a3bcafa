// The parts of the REST API's answers that the pages read. /docs has them in full.

type Child = Node | string | number | false | null | undefined | Child[];
type Collection = "catalogues" | "fits" | "comparisons" | "campaigns";
type Status = "queued" | "running" | "completed" | "failed" | "cancelled";
type AxisName = "x" | "y";
type Interval = [number, number];

interface Term {
  symbol: string;
  meaning: string;
}

interface Model {
  name: string;
  description: string;
  gamma: boolean;
  gamma_sigma: boolean;
  has_break: boolean;
  flat: boolean;
}

interface Vocabulary {
  models: Model[];
  parameters: Record<string, Term>;
  derived: Record<string, Term>;
  criteria: Record<string, string>;
  figures: Record<string, string>;
  comparison_figures: Record<string, string>;
  defaults: Record<string, unknown>;
}

interface Axis {
  value: string;
  unit: string | null;
  label: string | null;
  log: boolean;
}

interface Columns {
  z: string | null;
  x: Axis;
  y: Axis;
  band: string | null;
  aperture: string | null;
  core_excised: boolean | null;
  confirmed: boolean;
}

interface Question {
  field: string;
  message: string;
  choices: { label: string; columns: Columns }[];
}

interface CatalogueEntry {
  id: string;
  name: string;
  simulated: boolean;
  created?: string;
  rows?: number;
}

interface Field {
  name: string;
  unit: string;
  description: string;
  numeric: boolean;
  reading?: Axis | null;
}

interface Preview {
  rows: number;
  used: number;
  excluded: ExcludedRow[];
  columns: Columns;
  questions: Question[];
  notes: string[];
  figure: Figure;
}

interface Catalogue extends CatalogueEntry {
  rows: number;
  filename: string;
  tables: string[];
  table: string | null;
  fields: Field[];
  head: string[][];
  columns: Columns | null;
  relation: "L-T" | "custom";
  remembered: boolean;
  questions: Question[];
  problems: string[];
}

interface ExcludedRow {
  row: number;
  name: string;
  reason: string;
}

interface Job {
  id: string;
  name: string;
  created: string;
  catalogue_id: string;
  catalogue_name: string;
  simulated: boolean;
  status: Status;
  progress: number;
  error: string | null;
}

interface JobEntry extends Job {
  model?: string;
  n?: number | null;
  converged?: boolean | null;
  total?: number;
  unconverged?: number;
}

interface FitRequest {
  model: string;
  relation: "L-T" | "custom";
  columns: Columns;
  conversion: string;
  priors: Record<string, unknown>;
  cosmology: { H0: number; Om0: number };
  subsample: { split: string; label: string } | null;
}

interface Estimate {
  median: number;
  interval68: Interval;
  modes?: (Estimate & { share: number })[];
}

interface Criterion {
  value: number;
  se: number;
}

interface AxisInfo {
  label: string;
  unit: string;
  log: boolean;
}

interface Result {
  model: string;
  group: "joint" | "conditional";
  description: string;
  equation: string;
  n: number;
  converged: boolean;
  parameters: Record<string, Estimate & { r_hat: number; ess_bulk: number }>;
  fixed: Record<string, number>;
  criteria: Record<string, Criterion>;
  loo_flagged: number[];
  selection: string;
  notes: string[];
  excluded: ExcludedRow[];
  x: AxisInfo;
  y: AxisInfo;
  request: FitRequest;
  source: { rows: number };
  sampler: { method: string; chains: number };
}

interface Fit extends Job {
  comparison_id: string | null;
  stage: string | null;
  request: FitRequest;
  result: Result | null;
  links: Record<string, string>;
}

type FinishedFit = Fit & { result: Result };

interface ParameterRow extends Term {
  name: string;
  unit: string;
  prior: string | null;
  r_hat: number | null;
  ess_bulk: number | null;
  skewness: string | null;
  values: {
    share: number | null;
    median: string;
    minus: string | null;
    plus: string | null;
    interval95: string | null;
    exponent: number;
  }[];
}

interface Ranked extends Criterion {
  difference: number | null;
  difference_se: number | null;
}

interface ComparisonRow extends Record<"waic" | "wbic" | "loo" | "ln_evidence", Ranked | null> {
  fit: number;
  model: string;
  label: string;
  description: string;
  group: string;
  converged: boolean;
  rank: number | null;
  waic_conditional: Criterion | null;
  wbic_conditional: Criterion | null;
  bayes_factor: number | null;
  probability: number | null;
}

interface BreakEvidence {
  model: string;
  against: string;
  ln_bayes_factor: number;
  ln_bayes_factor_centred: number;
  se: number;
}

interface SubsampleRow {
  fit: number;
  label: string;
  model: string;
  n: number;
  converged: boolean;
  estimates: Record<string, Estimate>;
}

interface Difference {
  split: string;
  model: string;
  first: string;
  second: string;
  parameter: string;
  estimate: Estimate;
  probability_positive: number;
  converged: boolean;
}

interface Comparison extends Job {
  request: object | null;
  fits: Fit[];
  table: ComparisonRow[];
  verdict: string;
  breaks: BreakEvidence[];
  subsamples: SubsampleRow[];
  differences: Difference[];
}

type Calibration = Record<"bias" | "bias_se" | "typical_sd" | "coverage68" | "coverage95", number>;

interface Chance {
  observed: number;
  as_strong: number;
  p_value: number;
  mocks: number[];
}

interface CampaignResult {
  model: string;
  against: string | null;
  converged: number;
  unconverged: number;
  failed: number;
  parameters: Record<string, Calibration>;
  chance: Record<string, Chance>;
  verdict: string;
}

interface Campaign extends Job {
  fit_id: string;
  total: number;
  finished: number;
  result: CampaignResult | null;
}

interface NewObject {
  value: number;
  minus?: number;
  plus?: number;
  z?: number | null;
}

interface Prediction {
  given: AxisName;
  objects: (Estimate & { interval95: Interval })[];
}

interface Export {
  title: string;
  filename: string;
  path: string;
}

interface Figure {
  data: object[];
  layout: { width?: number; height?: number; meta: { print_scale: number } };
}

/** Plotly adds `on` to an element when it first draws in it. */
interface Graph extends HTMLDivElement {
  on?(event: string, listener: (selection?: { points: { customdata: unknown }[] }) => void): void;
}

interface Plotly {
  react(graph: Graph, data: object[], layout: object, config: object): Promise<unknown>;
  relayout(graph: Graph, changes: object): Promise<unknown>;
  toImage(figure: Figure, options: object): Promise<string>;
  purge(graph: Graph): void;
}

interface Window {
  Plotly: Plotly;
}
