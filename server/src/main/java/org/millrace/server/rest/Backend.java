package org.millrace.server.rest;

import org.millrace.server.events.EventFeed;
import org.millrace.server.gateway.Gateway;
import org.millrace.server.http.Callers;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.server.limit.RateLimits;
import org.millrace.server.rest.stream.EventStreams;

/** The parts of a server that its REST API works with. */
public record Backend(
        Callers callers,
        RateLimits limits,
        Gateway gateway,
        EventFeed events,
        EventStreams streams,
        LocalAccounts accounts,
        ScriptReader scripts) {}
