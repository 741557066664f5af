package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.attribute.Declaration.duration;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;

final class TimeWindowAttributes {
    static final List<AttributeDef> ALL = List.of(
            text("start")
                    .setBy(MANAGER)
                    .byDefault("19700101T000000")
                    .means("The first occurrence, as `YYYYMMDDTHHMMSS` in its time zone."),
            duration("duration")
                    .setBy(MANAGER)
                    .byDefault("24:00:00")
                    .means("How long it stays open from each occurrence, by the clock on the wall."),
            text("rrule").setBy(MANAGER).means("How it repeats, as an RFC 5545 rule. Unset, it occurs once."),
            text("timezone").setBy(MANAGER).means("An IANA name. The server's is stored if none is given."),
            list("include").setBy(MANAGER).means("It is also open while any of these windows is."),
            list("exclude").setBy(MANAGER).means("It is never open while any of these windows is."),
            flag("active").means("Whether it is open now."));

    private TimeWindowAttributes() {}
}
