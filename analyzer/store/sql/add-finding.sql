-- ?1 the run, ?2 the finding's number, ?3 the finding as the engine gives it.
INSERT INTO finding SELECT
    ?1, ?2, json_extract(?3, '$.pattern_number'), json_extract(?3, '$.rule'),
    json_extract(?3, '$.cause'), json_extract(?3, '$.severity'), json_extract(?3, '$.confidence'),
    json_extract(?3, '$.is_work'), json_extract(?3, '$.title'), json_extract(?3, '$.evidence'),
    json_extract(?3, '$.candidates'), json_extract(?3, '$.confirm'), json_extract(?3, '$.fix'),
    json_extract(?3, '$.will_not_help')
