/* The database, SQLite or PostgreSQL, behind the SQL that both speak.
 *
 * Statements number their parameters $1, $2..., read the store's clock with now_ms(), and may use
 * {skip_locked} after a SELECT. Everything here may block. After a statement fails, the rest on
 * that connection fail too, so one check at store_release() covers them all. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "server/base/problem.h"

typedef struct Store Store;
typedef struct Db Db;

/* `location` is a path or a postgresql:// URL. Connects to nothing yet, so that a daemon can start
 * while its store is down. NULL if it could never work, which is logged. */
Store *store_open(const char *location);
void store_close(Store *store);

bool store_location_is_url(const char *location);

/* Whether the last use of the store went well. Does not block. */
bool store_is_up(Store *store);

/* True if no other daemon had the store open when this one opened it. Only SQLite can tell. */
bool store_was_unshared(const Store *store);

typedef enum {
    STORE_READ,
    STORE_WRITE, /* in a transaction, which store_release() commits */
} StoreAccess;

/* A connection for this thread alone, or NULL with a 503. `problem` may be NULL. */
Db *store_acquire(Store *store, StoreAccess access, Problem *problem);

/* True if every statement worked and any changes are on disk. Otherwise sets a 503. */
bool store_release(Db *db, Problem *problem);

/* Gives the connection back, undoing any changes. For a refusal that is not the store's fault: if
 * a statement failed, `problem` becomes a 503 instead. Returns false. */
bool store_abandon(Db *db, Problem *problem);

typedef struct {
    bool is_text;
    const char *text; /* UTF-8; NULL for SQL's NULL */
    int64_t integer;
} DbValue;

#define DB_TEXT(value) ((DbValue){ .is_text = true, .text = (value) })
#define DB_INT(value) ((DbValue){ .integer = (int64_t)(value) })

typedef struct {
    char **cells;
    size_t count, columns; /* `count` rows; none after a failure */
    size_t used, capacity;
} DbRows;

DbRows db_query_values(Db *db, const char *sql, const DbValue *values, size_t count);

/* db_query(db, sql, DB_TEXT(a), DB_INT(b)) gives rows, to be freed. */
#define db_query(db, sql, ...) \
    db_query_values(db, sql, (const DbValue[]){ { 0 }, __VA_ARGS__ } + 1, \
                    sizeof((const DbValue[]){ { 0 }, __VA_ARGS__ }) / sizeof(DbValue) - 1)

/* The number of rows that a statement returns. */
#define db_run(...) db_rows_count(db_query(__VA_ARGS__))

/* The first cell as a number; 0 if there is none. */
#define db_number(...) db_rows_number(db_query(__VA_ARGS__))

size_t db_rows_count(DbRows rows);   /* frees them */
int64_t db_rows_number(DbRows rows); /* likewise */
void db_rows_free(DbRows *rows);

const char *db_text(const DbRows *rows, size_t row, size_t column); /* NULL for NULL */
int64_t db_integer(const DbRows *rows, size_t row, size_t column);  /* 0 for NULL */

/* Marks the connection as failed, as when memory runs out while a statement is being made. */
void db_fail(Db *db, const char *reason);

/* Until this transaction ends, others that ask for the same name wait. */
void db_lock(Db *db, const char *name);

/* Tells the daemons that listen, once this transaction commits. SQLite tells no one. */
void db_notify(Db *db, const char *message);

/* Has `hear` called, on a thread of the store's, with each db_notify() of any daemon, and with NULL
 * when some may have been missed. */
bool store_listen(Store *store, void (*hear)(void *context, const char *message), void *context);
