package org.millrace.scheduler.ledger;

import java.util.Locale;
import org.millrace.model.request.Place;
import org.millrace.schemas.node.Node;

/** A vnode's {@code sharing} attribute, which with a job's {@code place} decides what the job has to itself. */
public enum VnodeSharing {
    DEFAULT_SHARED,
    DEFAULT_EXCL,
    DEFAULT_EXCLHOST,
    IGNORE_EXCL,
    FORCE_EXCL,
    FORCE_EXCLHOST;

    public static VnodeSharing of(Node node) {
        String word = node.attributes().get("sharing");
        return word == null ? DEFAULT_SHARED : valueOf(word.toUpperCase(Locale.ROOT));
    }

    /** What a job that asks for this gets: never {@code DEFAULT}. */
    public Place.Sharing resolve(Place.Sharing asked) {
        boolean unsaid = asked == Place.Sharing.DEFAULT;
        return switch (this) {
            case DEFAULT_SHARED -> unsaid ? Place.Sharing.SHARED : asked;
            case DEFAULT_EXCL -> unsaid ? Place.Sharing.EXCL : asked;
            case DEFAULT_EXCLHOST -> unsaid ? Place.Sharing.EXCLHOST : asked;
            case IGNORE_EXCL -> Place.Sharing.SHARED;
            case FORCE_EXCL -> asked == Place.Sharing.EXCLHOST ? asked : Place.Sharing.EXCL;
            case FORCE_EXCLHOST -> Place.Sharing.EXCLHOST;
        };
    }
}
