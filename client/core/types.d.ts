// Made by `python scripts/client_types.py`. Do not edit it.

export type Label = "support" | "oppose" | "neutral";
export type Tag = "proposal" | "decision" | "action";
export type Outcome = "accepted" | "refused" | "deferred";
export type ItemKind = "proposal" | "decision" | "action" | "question" | "note";
export type Evidence = "words" | "audio" | "gesture" | "reaction" | "confirmed";
export type SeatKind = "person" | "room" | "call";
export type Source = "estimated" | "own" | "facilitator" | "unrecorded";
export type Indicator = "stance" | "importance" | "nonverbal importance";
export type Kind = "in_person" | "beside_call" | "remote";
export type Reach = "computer" | "network" | "anyone";

export type Account = {
  name: string;
  admin: boolean;
  language: string;
  reach: Reach;
  limits: Limits;
  disk_full: boolean;
};

export type Agenda = {
  topics: AgendaItem[];
};

export type AgendaItem = {
  text: string;
  id: string | null;
  motions: Question[];
};

export type Answer = {
  sdp: string;
};

export type Attendance = {
  id: string;
  seq: number;
  type: "attendance";
  present: string[];
  absent: string[];
};

export type Attendee = {
  id: string;
  name: string;
  recording: boolean;
  training: boolean;
};

export type BaseEvent = {
  id: string;
  seq: number;
};

export type Camera = {
  id: string;
  speaker: string | null;
};

export type Chair = {
  id: string;
  seq: number;
  type: "chair";
  on_record: boolean;
  sensitivity: number;
  question: string | null;
  seating: string[];
};

export type Consent = {
  name: string;
  terms: Terms;
  recording: boolean;
  training: boolean;
  earlier_token: string;
  key: string;
  may_erase: boolean;
  vote_only: boolean;
  kind: SeatKind;
  told: boolean;
};

export type Display = {
  id: string;
  seq: number;
  type: "display";
  topic: string;
  on_record: boolean;
  shared: SeatKind[];
  poll: Poll | null;
};

export type Found = {
  meeting: KeptMeeting;
  lines: Utterance[];
  total: number;
};

export type Gap = {
  id: string;
  seq: number;
  type: "gap";
  kind: "off the record" | "outage" | "offline" | "shed" | "fault" | "erasure";
  speaker: string | null;
  start: number;
  end: number | null;
  message: string;
};

export type Gaze = {
  id: string;
  seq: number;
  type: "gaze";
  speaker: string;
  start: number;
  direction: "front" | "left" | "right" | "down" | null;
  target: string | null;
};

export type Gesture = {
  id: string;
  seq: number;
  type: "gesture";
  speaker: string;
  kind: "nod" | "shake";
  start: number;
  end: number;
};

export type Health = {
  id: string;
  seq: number;
  type: "health";
  state: "ok" | "shed" | "broken";
  speaker: string | null;
  message: string;
  since: number | null;
};

export type Host = {
  id: string;
  name: string;
  created: number;
};

export type HostName = {
  name: string;
};

export type HostedRoom = {
  id: string;
  host: string | null;
  settings: RoomSettings;
  terms: Terms;
  invite: Link;
  facilitator: Link;
  display: Link;
  live: boolean;
};

export type IceServer = {
  urls: string[];
  username: string;
  credential: string;
};

export type Importance = {
  id: string;
  seq: number;
  type: "importance";
  score: number;
  important: boolean;
  tag: Tag | null;
  firm: boolean;
  outcome: Outcome | null;
  settles: string | null;
  owner: string | null;
  due: string | null;
  topic: boolean;
};

export type Invite = {
  token: string;
  url: string;
  reach: Reach;
  qr: string;
};

export type Item = {
  id: string;
  seq: number;
  type: "item";
  kind: ItemKind;
  text: string;
  speaker: string | null;
  conclusion: string;
  start: number;
  topic: string | null;
  utterances: string[];
  quoted: string[];
  firm: boolean;
  reviewed: boolean;
  by_signing: boolean;
  dismissed: boolean;
  minuted: boolean;
  outcome: Outcome | null;
  basis: "estimated" | "vote" | "facilitator" | null;
  verdict: string;
  heard: string;
  positions: ItemPosition[];
  votes: string[];
  owner: string | null;
  due: string | null;
  done: boolean;
};

export type ItemPosition = {
  speaker: string;
  label: Label;
  source: Source;
  abstains: boolean;
  response: string | null;
  at: number | null;
  option: number | null;
  text: string;
  firm: boolean;
};

export type JobInfo = {
  id: string;
  title: string;
  state: "uploading" | "waiting" | "working" | "failed";
  progress: number;
  problem: string;
};

export type KeptMeeting = {
  id: string;
  started: number;
  clock: number;
  ended: boolean;
  terms: Terms;
  language: string;
  analysed: boolean;
  shared: SeatKind[];
  title: string;
  imported: boolean;
  expires: number | null;
  people: Attendee[];
};

export type Limits = {
  words_only: boolean;
  recording: boolean;
  retention_days: number;
};

export type Link = {
  token: string;
  url: string;
};

export type MeetingInfo = {
  id: string;
  started: number;
  clock: number;
  ended: boolean;
  terms: Terms;
  language: string;
  analysed: boolean;
  shared: SeatKind[];
};

export type MeetingStatus = {
  id: string;
  started: number;
  clock: number;
  ended: boolean;
  terms: Terms;
  language: string;
  analysed: boolean;
  shared: SeatKind[];
  title: string;
  people: number;
};

export type Minutes = {
  id: string;
  seq: number;
  type: "minutes";
  summary: string;
  signed_by: string | null;
  signed_at: number | null;
};

export type Motion = {
  text: string;
  options: string[];
  secret: boolean;
};

export type NewHost = {
  id: string;
  name: string;
  created: number;
  link: Link;
};

export type NewImport = {
  title: string;
  size: number;
};

export type NewSeat = {
  name: string;
  vote_only: boolean;
  kind: SeatKind;
  meeting: MeetingInfo;
  ice_servers: IceServer[];
  token: string;
};

export type Offer = {
  sdp: string;
  muted: boolean;
  camera: boolean;
};

export type OpenItem = {
  id: string;
  kind: "action" | "question";
  text: string;
  owner: string | null;
  due: string | null;
  done: boolean;
  meeting: string;
  started: number;
};

export type Participant = {
  id: string;
  seq: number;
  type: "participant";
  speaker: string;
  present: boolean;
  talk_seconds: number;
  last_heard: number | null;
  voice: boolean;
  sample: string | null;
};

export type Plan = {
  topics: AgendaItem[];
  open_items: OpenItem[];
};

export type Playback = {
  title: string;
  seconds: number;
  has_sound: boolean;
  cameras: Camera[];
  highlights: [number, number][];
  moments: ([number, Utterance | Stance | Importance | Statement | Vote | Topic | Item | Attendance | Minutes | Prompt | Gesture | Gaze | Participant | Health | Gap | Seat | Chair])[];
};

export type Poll = {
  id: string;
  seq: number;
  type: "poll";
  statement: string;
  text: string;
  options: string[];
  secret: boolean;
  opened: number;
  closed: number | null;
  turnout: number;
  electorate: number;
  counts: number[];
  abstentions: number;
  verdict: string;
  may_vote: boolean;
  voted: boolean;
  choice: number | null;
};

export type Position = {
  speaker: string;
  label: Label;
  source: Source;
  abstains: boolean;
  response: string | null;
  at: number | null;
  option: number | null;
};

export type Problem = {
  loc: (string | number)[];
  msg: string;
  type: string;
};

export type Prompt = {
  id: string;
  seq: number;
  type: "prompt";
  kind: "ignored objection" | "unanswered proposal" | null;
  utterance: string | null;
  message: string;
  start: number;
  end: number;
};

export type Pulse = {
  id: string;
  seq: number;
  type: "pulse";
  ended: boolean;
};

export type Question = {
  text: string;
  options: string[];
  secret: boolean;
};

export type Quote = {
  id: string;
  seq: number;
  type: "quote";
  statement: string;
  speaker: string;
  text: string;
  position: Position | null;
  settled: boolean;
};

export type Readiness = {
  status: "ok";
  device: string;
};

export type Refusal = {
  detail: string | Problem[];
};

export type RoomInfo = {
  id: string;
  name: string;
  seating: string[];
  language: string;
  indicators: Indicator[];
  terms: Terms;
  meeting: MeetingInfo | null;
  earlier: string | null;
};

export type RoomSettings = {
  name: string;
  kind: Kind;
  language: string | null;
  seating: string[];
  vocabulary: string[];
  words_only: boolean;
  recording: boolean;
  retention_days: number | null;
  carry_over: boolean;
};

export type Search = {
  words: string;
};

export type Seat = {
  id: string;
  seq: number;
  type: "seat";
  speaker: string;
  connection: "connecting" | "connected" | "lost" | "left" | "removed";
  kind: SeatKind;
  joined: number;
  muted: boolean;
  camera: boolean;
  vote_only: boolean;
  stalled: boolean;
  recorded: boolean;
  reason: string;
};

export type SeatInfo = {
  name: string;
  vote_only: boolean;
  kind: SeatKind;
  meeting: MeetingInfo;
  ice_servers: IceServer[];
};

export type Signal = {
  peer: string;
  data: Record<string, any>;
};

export type Stance = {
  id: string;
  seq: number;
  type: "stance";
  speaker: string;
  statement: string;
  response: string | null;
  label: Label;
  p_support: number;
  p_oppose: number;
  evidence: Evidence[];
  final: boolean;
  source: Source;
  vote: string | null;
  firm: boolean;
  backchannel: boolean;
};

export type Statement = {
  id: string;
  seq: number;
  type: "statement";
  speaker: string;
  utterances: string[];
  supporters: string[];
  opponents: string[];
  unanswered: string[];
  status: "agreed" | "contested" | "unanswered";
  abstained: string[];
  nodded: string[];
  shook_head: string[];
  positions: Position[];
  key: boolean;
  tag: Tag | null;
  erased: number;
};

export type Subscription = {
  token: string;
  meeting: string | null;
  after: number;
  pulse: boolean;
};

export type Terms = {
  words_only: boolean;
  recording: boolean;
  retention_days: number;
  kind: Kind;
  carry_over: boolean;
};

export type Tick = {
  done: boolean;
};

export type Ticket = {
  ticket: string;
};

export type Title = {
  title: string;
};

export type Topic = {
  id: string;
  seq: number;
  type: "topic";
  text: string;
  start: number | null;
  place: number | null;
  source: "estimated" | "facilitator";
  current: boolean;
  motions: Motion[];
};

export type Utterance = {
  id: string;
  seq: number;
  type: "utterance";
  speaker: string;
  start: number;
  end: number;
  text: string;
  final: boolean;
  edited: boolean;
  paragraph: string | null;
  channel: string | null;
  chat: boolean;
};

export type Visibility = {
  hidden: boolean;
};

export type Vote = {
  id: string;
  seq: number;
  type: "vote";
  statement: string;
  text: string;
  edited: boolean;
  opened: number;
  closed: number | null;
  supporters: string[];
  opponents: string[];
  abstained: string[];
  unanswered: string[];
  positions: Position[];
  erased: number;
  options: string[];
  secret: boolean;
  counts: number[];
  abstentions: number;
  hands: number[];
  hands_abstained: number;
  turnout: number;
  electorate: number;
  voted: string[];
  outcome: Outcome | null;
  chosen: number | null;
  confirmed: boolean;
  verdict: string;
};

export type MeetingEvent =
  | Utterance
  | Stance
  | Importance
  | Statement
  | Vote
  | Topic
  | Item
  | Attendance
  | Minutes
  | Prompt
  | Gesture
  | Gaze
  | Participant
  | Health
  | Gap
  | Seat
  | Chair;

export type Command =
  | {
      type: "reword";
      utterance: string;
      text: string;
    }
  | {
      type: "answer";
      speaker: string;
      statement: string;
      label: Label;
      response?: string | null;
    }
  | {
      type: "undo";
      speaker: string;
      statement: string;
    }
  | {
      type: "devices";
      speaker: string;
      muted: boolean;
      camera: boolean;
    }
  | {
      type: "leave";
      speaker: string;
    }
  | {
      text: string;
      options?: string[];
      secret?: boolean;
      type: "ask";
    }
  | {
      type: "pin";
      statement: string | null;
      secret?: boolean;
      text?: string | null;
    }
  | {
      type: "ballot";
      vote: string;
      speaker: string;
      choice: number | null;
    }
  | {
      type: "hands";
      vote: string;
      counts: number[];
      abstained?: number;
    }
  | {
      type: "outcome";
      vote: string;
      outcome: Outcome;
      chosen?: number | null;
    }
  | {
      type: "agenda";
      topics: AgendaItem[];
    }
  | {
      type: "topic";
      topic?: string | null;
      text?: string;
      utterance?: string | null;
    }
  | {
      type: "retitle";
      topic: string;
      text: string;
    }
  | {
      type: "review";
      item: string;
      kind?: ItemKind | null;
      text?: string | null;
      outcome?: Outcome | "open" | null;
      owner?: string | null;
      due?: string | null;
      done?: boolean | null;
      topic?: string | null;
      dismissed?: boolean;
    }
  | {
      type: "note";
      text: string;
      kind?: ItemKind;
      outcome?: Outcome | null;
      owner?: string | null;
      due?: string | null;
      topic?: string | null;
    }
  | {
      type: "attendance";
      present?: string[];
      absent?: string[];
    }
  | {
      type: "replace";
      find: string;
      replacement: string;
    }
  | {
      type: "summary";
      text: string;
    }
  | {
      type: "sign";
      name: string;
    }
  | {
      type: "name";
      speaker: string;
      name: string;
    }
  | {
      type: "move";
      utterance: string;
      speaker: string;
    }
  | {
      type: "sensitivity";
      value: number;
    }
  | {
      type: "seating";
      order: string[];
    }
  | {
      type: "record";
      on: boolean;
    }
  | {
      type: "remove";
      speaker: string;
    }
  | {
      type: "end";
    }
