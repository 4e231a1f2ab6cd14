import { api } from "./api/client";
import type { Project, User } from "./api/types";
import { Brand } from "./components/Chrome";
import { Await } from "./components/Page";
import { useLoad } from "./hooks";
import { ReviewPage } from "./review/ReviewPage";

export function Workspace({ route }: { user: User; route: string[]; switchLanguage: () => void }) {
  const project = useLoad(() => api<Project>("GET", `/projects/${route[1]}`), [route[1]]);
  return (
    <>
      <header class="top-bar"><Brand /></header>
      <main><Await loaded={project}>{(p) => <ReviewPage project={p} recordId={route[3] ? Number(route[3]) : undefined} />}</Await></main>
    </>
  );
}
