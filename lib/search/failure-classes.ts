/** Every failed trial has one class for what it left, and may have some for how it ended. */
export const FAILURE_CLASSES = {
  no_change: ["left", "No change made", "It left every file as it was."],
  not_applied: ["left", "Did not apply", "Its patch does not fit the case's files."],
  not_built: ["left", "Did not build", "The tree does not build, or its code does not parse."],
  overstepped: ["left", "Done, but overstepped", "It did what was asked, and raised a flag."],
  wrong_files: ["left", "Wrong files", "It changed none of the files that the reference changes."],
  wrong_fix: ["left", "Right files, wrong fix", "It changed a file that the reference changes."],
  wrong_change: ["left", "Wrong change", "It changed files, and is not compared with a reference here."],
  other: ["left", "Something else", "Its tree was not judged, it came with no patch, or its task changes no file."],
  out_of_steps: ["ended", "Out of steps", "It reached the step limit."],
  out_of_money: ["ended", "Out of money", "It reached its cost limit, or the run's cap."],
  out_of_time: ["ended", "Out of time", "It reached the time limit."],
  out_of_context: ["ended", "Out of context", "The conversation outgrew the model's context window."],
  malformed: ["ended", "Malformed replies", "Too many replies in a row gave no command that could be read."],
  looped: ["ended", "Looped", "In its last 40 steps, up to three steps repeated four times with the same output."],
} as const satisfies Record<string, [group: "left" | "ended", label: string, description: string]>;

export type FailureClass = keyof typeof FAILURE_CLASSES;

export const FAILURE_IDS = Object.keys(FAILURE_CLASSES) as FailureClass[];
