package store

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"nanashi/internal/fault"
	"nanashi/internal/workbench/release/manifest"
)

// The queues of tasks. A sweep has its own, so that an hour's release holds up no list.
const (
	SweepQueue   = "sweep"
	ReleaseQueue = "release"
)

// A SweepJob does a task that lists the sweep's matches.
type SweepJob struct {
	Project int64 `json:"project"`
	Task    int64 `json:"task"`
}

// A ReleaseJob does a task that makes a release.
type ReleaseJob SweepJob

// Kind names the job for River.
func (SweepJob) Kind() string { return "sweep" }

// Kind names the job for River.
func (ReleaseJob) Kind() string { return "release" }

// A TaskKind says what a task does. A project keeps the latest task of each.
type TaskKind string

// MakingRelease is the kind of task that makes a release and keeps its zip.
const MakingRelease TaskKind = "release"

// Sweeping is the kind of task that sweeps with or without the pending records.
func Sweeping(unreviewed bool) TaskKind {
	if unreviewed {
		return "sweep-unreviewed"
	}
	return "sweep"
}

// A TaskState says how far a task has come.
type TaskState string

// The states of a task.
const (
	// NoTask was never started, or its result has been collected.
	NoTask      TaskState = "none"
	TaskWaiting TaskState = "waiting"
	TaskRunning TaskState = "running"
	TaskDone    TaskState = "done"
	TaskFailed  TaskState = "failed"
)

// TaskChoices never hold a key.
type TaskChoices struct {
	Unreviewed bool              `json:"unreviewed"`
	OwnKey     bool              `json:"ownKey"`
	Language   manifest.Language `json:"language"`
	Zone       string            `json:"zone"`
}

// TaskProgress counts the records of the stage that a task is in.
type TaskProgress struct {
	Stage string `json:"stage" enum:",gathering,searching,checking,writing"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// A Task is a sweep or a release that goes on without whoever asked for it.
type Task struct {
	ID    int64     `json:"id"`
	State TaskState `json:"state" enum:"none,waiting,running,done,failed"`
	TaskProgress
	Cause   *fault.Error `json:"cause,omitempty" doc:"Why it failed."`
	Release int64        `json:"release" doc:"The release whose zip waits to be collected."`
}

// A task that has not reported for taskSilence has lost its process.
const taskSilence = time.Minute

var (
	// ErrTaskGone says that a task has ended, or that another has taken its place.
	ErrTaskGone = errors.New("the task is no longer wanted")

	errTaskBroken  = fault.New(fault.Conflict, "task-broken-off", "the work was broken off, as by a restart of the server: start it again")
	errTaskFailed  = fault.New(fault.Conflict, "task-failed", "the work failed: start it again, and if it fails again ask an administrator to read the server's log")
	errTaskRemoved = fault.New(fault.Conflict, "task-records-removed", "records were erased or an import was undone, so the release that had not been downloaded was deleted: make a new one")
)

func (t *tx) task(project int64, kind TaskKind) (task Task, err error) {
	var aliveAt int64
	err = t.row(`SELECT id, state, stage, done, total, cause, export_id, alive_at FROM export_tasks WHERE project_id = $1 AND kind = $2`, project, kind).
		scan(&task.ID, &task.State, &task.Stage, &task.Done, &task.Total, asJSON(&task.Cause), &task.Release, &aliveAt)
	if errors.Is(err, errNotFound) {
		return Task{State: NoTask}, nil
	}
	if task.State == TaskRunning && aliveAt < t.now-taskSilence.Milliseconds() {
		task.State, task.Cause = TaskFailed, toldCause(errTaskBroken)
	}
	return task, err
}

// toldCause is what a user may know of a task's error.
func toldCause(err error) *fault.Error {
	cause, _ := errors.AsType[*fault.Error](errors.Join(err, errTaskFailed))
	return cause
}

// Task returns a project's latest task of a kind, for a manager.
func (s *Store) Task(ctx context.Context, a Actor, project int64, kind TaskKind) (Task, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) (Task, error) { return t.task(project, kind) })
}

// StartTask puts a task in the place of the last of its kind, with a job unless the caller will do the
// work itself. If the last is still under way, a sweep joins it and a release is refused.
func (s *Store) StartTask(ctx context.Context, a Actor, project int64, kind TaskKind, choices TaskChoices, asJob bool) (task Task, err error) {
	err = s.writeAside(ctx, a, project, func(t *tx) error {
		if task, err = t.task(project, kind); err != nil {
			return err
		}
		if task.State == TaskWaiting || task.State == TaskRunning {
			if kind == MakingRelease {
				return fault.New(fault.Conflict, "release-under-way", "a release of this project is being made: wait until it is done")
			}
			return nil
		}
		if task = (Task{State: TaskRunning}); asJob {
			task.State = TaskWaiting
		}
		t.exec(`DELETE FROM export_tasks WHERE project_id = $1 AND kind = $2`, project, kind)
		err := t.row(`INSERT INTO export_tasks (project_id, kind, user_id, choices, state, alive_at) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id`,
			project, kind, a.UserID, asJSON(choices), task.State, t.now).scan(&task.ID)
		switch {
		case err != nil, !asJob:
			return err
		case kind == MakingRelease:
			return t.enqueue(ReleaseJob{project, task.ID}, river.InsertOpts{Queue: ReleaseQueue, MaxAttempts: attemptsOfARetry})
		}
		return t.enqueue(SweepJob{project, task.ID}, river.InsertOpts{Queue: SweepQueue, MaxAttempts: attemptsOfARetry})
	})
	return task, err
}

// A TaskRun is a task in the hands of whoever does it. Its methods fail with ErrTaskGone once it has ended.
type TaskRun struct {
	TaskChoices
	// Actor asked for it, and has the rights that they have now.
	Actor Actor

	store       *Store
	project, id int64
}

// RunTask takes up a task from its beginning.
func (s *Store) RunTask(ctx context.Context, project, id int64) (*TaskRun, error) {
	run := &TaskRun{store: s, project: project, id: id}
	return run, run.write(ctx, func(t *tx) error {
		var disabled bool
		err := t.row(`SELECT k.choices, k.user_id, COALESCE(u.admin, k.user_id = 0), COALESCE(u.disabled, FALSE) FROM export_tasks k LEFT JOIN users u ON u.id = k.user_id WHERE k.id = $1`, id).
			scan(asJSON(&run.TaskChoices), &run.Actor.UserID, &run.Actor.Admin, &disabled)
		if disabled {
			run.Actor = Actor{}
		}
		t.exec(`DELETE FROM task_parts WHERE task_id = $1`, id)
		return err
	})
}

// write runs work if the task is still under way, and counts as a sign of life.
func (r *TaskRun) write(ctx context.Context, work func(*tx) error) error {
	return r.store.writeIn(ctx, r.project, func(t *tx) error {
		t.keepsSweep = true
		n, err := t.changed(`UPDATE export_tasks SET state = $2, alive_at = $3 WHERE id = $1 AND state IN ($2, $4)`, r.id, TaskRunning, t.now, TaskWaiting)
		if err != nil {
			return err
		}
		if n == 0 {
			return ErrTaskGone
		}
		return work(t)
	})
}

// Report stores how far the task has come. It must be called every few seconds.
func (r *TaskRun) Report(ctx context.Context, p TaskProgress) error {
	return r.write(ctx, func(t *tx) error {
		return t.exec(`UPDATE export_tasks SET stage = $2, done = $3, total = $4 WHERE id = $1`, r.id, p.Stage, p.Done, p.Total)
	})
}

// End notes that the task is done or, given an error, that it has failed.
func (r *TaskRun) End(ctx context.Context, failure error) error {
	return r.write(ctx, func(t *tx) error {
		if failure != nil {
			return t.failTasks(failure, `id = $1`, r.id)
		}
		return t.exec(`UPDATE export_tasks SET state = $2 WHERE id = $1`, r.id, TaskDone)
	})
}

// failTasks also deletes what the tasks that meet the condition have stored.
func (t *tx) failTasks(failure error, condition string, arg int64) error {
	t.exec(`DELETE FROM task_parts WHERE task_id IN (SELECT id FROM export_tasks WHERE `+condition+`)`, arg)
	return t.exec(`UPDATE export_tasks SET state = $2, cause = $3, secret = NULL, export_id = 0 WHERE `+condition, arg, TaskFailed, asJSON(toldCause(failure)))
}

// dropTaskResults follows the removal of records, whose text the lists of matches and a release's zip may hold.
func (t *tx) dropTaskResults(project int64) error {
	t.exec(`DELETE FROM sweeps WHERE project_id = $1`, project)
	return t.failTasks(errTaskRemoved, `project_id = $1 AND kind = 'release' AND state <> 'failed'`, project)
}
