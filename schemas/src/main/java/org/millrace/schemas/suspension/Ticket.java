package org.millrace.schemas.suspension;

/**
 * One job's part in a request that is answered only when all its jobs are done with.
 *
 * @param home the number of a job in the shard that gathers the parts
 * @param request the caller's name and the request's id
 * @param position of the job in the request's list; 0 if it has none
 */
public record Ticket(long home, String request, int position) {
    public Ticket at(int other) {
        return new Ticket(home, request, other);
    }
}
