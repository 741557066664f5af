package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.status.layout.Printable;

/** The server that a command is talking to. It is asked about itself only when needed, and once. */
public final class ThisServer {
    private static final String HOST = "server_host";
    private static final Query ABOUT = Query.all(ObjectKind.SERVER).showing(List.of("comment", HOST));

    private final Ifl pbs;
    private @Nullable Status status;

    public ThisServer(Ifl pbs) {
        this.pbs = pbs;
    }

    public String name() {
        return status().name();
    }

    public Optional<String> comment() {
        return status().get("comment");
    }

    /** Whether the name means this cluster. It is decided here, since a query that fails as an outage is retried. */
    public boolean answersTo(String server) {
        SortedMap<String, String> host = new TreeMap<>();
        status().get(HOST).ifPresent(name -> host.put(HOST, name));
        return new Config(List.of(new ConfigObject(ObjectKind.SERVER, name(), 0, host))).isThisServer(server);
    }

    /** Fails as an outage does if a server is named and it is not this one. */
    public void mustBe(String server) {
        if (!server.isEmpty() && !answersTo(server)) {
            throw PbsError.NO_SERVER
                    .saying("cannot connect to server " + Printable.line(server) + " (errno=15010)")
                    .advising("this cluster's server is " + name());
        }
    }

    /** A job id as messages give it: with the server's name, even if it was typed without. */
    public String fullId(String typed) {
        String id = typed.strip();
        return id.contains(".") || id.contains("@") ? id : id + "." + name();
    }

    private Status status() {
        if (status == null) {
            status = pbs.query(ABOUT).orThrow().get(0);
        }
        return status;
    }
}
