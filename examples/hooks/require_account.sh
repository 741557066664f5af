#!/bin/sh
# A queuejob hook that needs no Python: it refuses a job with no account.
# A quote inside a JSON string is escaped, so this matches only the attribute itself.
if grep -q '[{,]"Account_Name":'; then
    echo '{"accept": true}'
else
    echo '{"accept": false, "message": "name an account with -A"}'
fi
