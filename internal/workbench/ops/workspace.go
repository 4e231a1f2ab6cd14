package ops

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"nanashi/internal/store"
)

// The state of the whole workspace, which is the same from every process.
var (
	databaseUp = prometheus.NewDesc("nanashi_database_up", "Whether the workspace's figures could be read.", nil, nil)
	records    = prometheus.NewDesc("nanashi_records", "Records of all projects, by state.", []string{"state"}, nil)
	jobs       = prometheus.NewDesc("nanashi_jobs", "Jobs that have not completed, by kind and state.", []string{"kind", "state"}, nil)
	oldestJob  = prometheus.NewDesc("nanashi_oldest_waiting_job_seconds", "How long the oldest job that is due has waited.", []string{"kind"}, nil)
)

type workspaceCollector struct{ totals *cached[store.Totals] }

func newWorkspaceCollector(st *store.Store) workspaceCollector {
	// Counting a long queue takes at most a fiftieth of one connection's time, however often it is scraped.
	return workspaceCollector{&cached[store.Totals]{load: st.Totals, timeout: 5 * time.Second, restFactor: 50}}
}

func (workspaceCollector) Describe(to chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{databaseUp, records, jobs, oldestJob} {
		to <- description
	}
}

func (c workspaceCollector) Collect(to chan<- prometheus.Metric) {
	gauge := func(description *prometheus.Desc, value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
	}
	totals, err := c.totals.get()
	if err != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	for state, n := range totals.Records {
		gauge(records, float64(n), string(state))
	}
	for _, queue := range totals.Queues {
		for state, n := range map[string]int64{"waiting": queue.Waiting, "running": queue.Running, "failing": queue.Failing, "discarded": queue.Discarded} {
			gauge(jobs, float64(n), queue.Kind, state)
		}
		gauge(oldestJob, float64(queue.WaitedMillis)/1000, queue.Kind)
	}
}
