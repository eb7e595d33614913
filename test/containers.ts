import Docker from "dockerode";

/** The ids of the containers that are labelled with a trial. */
export async function containersOf(trial, filters = {}) {
  const label = [`faultline.trial=${trial}`];
  return (await new Docker().listContainers({ all: true, filters: { label, ...filters } })).map(({ Id }) => Id);
}
