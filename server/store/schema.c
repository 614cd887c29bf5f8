/* The tables. A released migration never changes: add another to the end of the list.
 * Times are milliseconds since the Unix epoch; requests, results and bodies are JSON. */
#include "server/store/driver.h"

static const char *const jobs_tables[] = {
    /* `owner` and `attempts` together name one claim, and only that claim may end the job. */
    "CREATE TABLE jobs (seq {serial}, id TEXT NOT NULL UNIQUE, tenant TEXT NOT NULL,"
    " kind TEXT NOT NULL, state TEXT NOT NULL, submit_only BIGINT NOT NULL, size BIGINT NOT NULL,"
    " attempts BIGINT NOT NULL DEFAULT 0, owner TEXT, lease_until BIGINT,"
    " created_at BIGINT NOT NULL, started_at BIGINT, finished_at BIGINT, error TEXT, result TEXT)",
    "CREATE INDEX jobs_of_tenant ON jobs (tenant, seq)",
    "CREATE INDEX jobs_queued ON jobs (tenant, seq) WHERE state = 'queued'",
    "CREATE INDEX jobs_running ON jobs (lease_until) WHERE state = 'running'",
    "CREATE INDEX jobs_finished ON jobs (finished_at) WHERE finished_at IS NOT NULL",

    /* Apart from jobs, so that a change of state does not rewrite a large row. */
    "CREATE TABLE job_requests (job BIGINT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,"
    " request TEXT NOT NULL)",

    "CREATE TABLE idempotency_keys (tenant TEXT NOT NULL, key_hash TEXT NOT NULL,"
    " fingerprint TEXT NOT NULL, ids TEXT NOT NULL, created_at BIGINT NOT NULL,"
    " PRIMARY KEY (tenant, key_hash))",
    "CREATE INDEX idempotency_keys_age ON idempotency_keys (created_at)",

    /* `due` is NULL until the job ends, and again once the webhook is delivered or given up. */
    "CREATE TABLE webhooks (job BIGINT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,"
    " url TEXT NOT NULL, state TEXT NOT NULL, attempts BIGINT NOT NULL DEFAULT 0, due BIGINT)",
    "CREATE INDEX webhooks_due ON webhooks (due) WHERE due IS NOT NULL",
    "CREATE TABLE deliveries (job BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,"
    " attempt BIGINT NOT NULL, sent_at BIGINT NOT NULL, status BIGINT NOT NULL, error TEXT,"
    " PRIMARY KEY (job, attempt))",

    "CREATE TABLE quota_use (tenant TEXT NOT NULL, period_start BIGINT NOT NULL,"
    " cpu_us BIGINT NOT NULL, PRIMARY KEY (tenant, period_start))",
    NULL,
};

static const char *const library_tables[] = {
    /* A deleted version keeps its row, with no body, so that its number is never used again. */
    "CREATE TABLE assignments (tenant TEXT NOT NULL, name TEXT NOT NULL, version BIGINT NOT NULL,"
    " digest TEXT, size BIGINT NOT NULL, created_at BIGINT NOT NULL, body TEXT,"
    " PRIMARY KEY (tenant, name, version))",

    "CREATE TABLE files (tenant TEXT NOT NULL, name TEXT NOT NULL, size BIGINT NOT NULL,"
    " stored_at BIGINT NOT NULL, base64 TEXT NOT NULL, PRIMARY KEY (tenant, name))",
    NULL,
};

static const char *const *const migrations[] = { jobs_tables, library_tables };

void schema_migrate(Db *db)
{
    const int64_t latest = sizeof migrations / sizeof *migrations;
    db_lock(db, "schema");
    db_run(db, "CREATE TABLE IF NOT EXISTS schema_version (version BIGINT NOT NULL)");
    int64_t version = db_number(db, "SELECT max(version) FROM schema_version");
    if (version < 0 || version > latest) {
        db_fail(db, "the store was written by a newer Cloche; upgrade this daemon");
        return;
    }
    if (version == 0 && db->driver->setup)
        db_run(db, db->driver->setup);
    for (; version < latest; version++) {
        for (const char *const *statement = migrations[version]; *statement; statement++)
            db_run(db, *statement);
        db_run(db, "INSERT INTO schema_version VALUES ($1)", DB_INT(version + 1));
    }
}
