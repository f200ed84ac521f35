/* A job's processes, and the part that each plays. The words are those of formats/processes.md. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/model/tracks.h"

typedef enum {
    ROLE_HELPER, /* a launcher, a shell, a logger's service */
    ROLE_TRAINER,
    ROLE_WORKER,
} Role;

typedef struct Member Member;

struct Member {
    Entity *entity;
    Member *parent; /* NULL if that is not known, or none of the job's */
    bool only_forked;
    bool is_born; /* during the capture */
    Role role;
};

/* Sets each one's role. An entity's label must be its name and program, and gains the role. */
void members_cast(GPtrArray *members, Lexicon lexicon);
