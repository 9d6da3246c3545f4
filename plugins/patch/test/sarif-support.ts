/** A location as CodeQL writes it. */
export const at = (uri: string, startLine: number, region = {}) => ({
  physicalLocation: {artifactLocation: {uri, uriBaseId: '%SRCROOT%'}, region: {startLine, ...region}},
})

export const flow = (...locations: object[]) => ({
  codeFlows: [
    {
      threadFlows: [
        {locations: locations.map((location) => ({location: {...location, message: {text: 'req.query.x'}}}))},
      ],
    },
  ],
})

export const resultAt = (location: object, cwe = 89, more = {}) => ({
  ruleId: `rule-${cwe}`,
  message: {text: 'This depends on a [user-provided value](1).'},
  locations: [location],
  properties: {tags: ['security', `external/cwe/cwe-${String(cwe).padStart(3, '0')}`]},
  ...more,
})

export const sarifOf = (results: unknown[], run = {}) => ({
  version: '2.1.0',
  runs: [{tool: {driver: {name: 'CodeQL'}}, results, ...run}],
})
