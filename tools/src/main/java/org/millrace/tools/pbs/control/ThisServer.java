package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** The server that a command is talking to. It is asked about itself only when needed, and once. */
public final class ThisServer {
    private static final Query ABOUT = Query.all(ObjectKind.SERVER).showing(List.of("comment"));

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

    /** Fails as an outage does if a server is named and it is not this one. */
    public void mustBe(String server) {
        if (!server.isEmpty() && (status == null || !status.name().equals(server))) {
            status = pbs.query(ABOUT.named(List.of(server))).orThrow().get(0);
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
